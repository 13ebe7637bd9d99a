/** How one deal went, for each side. */

import { signed, t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { avatarOf, nameOf } from "../ui/person.js";
import { isDeberc } from "../ui/words.js";
import { describeOutcome } from "./narration.js";
import { sidesOf } from "./seating.js";

/**
 * @param {Api.game.MatchSetup} setup
 * @param {number[]} side
 */
export function sideFaces(setup, side) {
  return h(
    "span.faces",
    side.map((seat) => avatarOf(setup.seats[seat], seat)),
  );
}

/**
 * @param {Api.game.MatchSetup} setup
 * @param {number[]} side
 */
export function sideNames(setup, side) {
  return h(
    "span.names",
    side.map((seat, index) => [index > 0 && " + ", nameOf(setup.seats[seat], seat)]),
  );
}

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  OUTCOME_VOID: t("The cards are dealt again."),
  OUTCOME_BIDE: t("The side that chose trump falls short, and its points go to the best rival."),
  OUTCOME_HANGING: t("A tie: the points of the side that chose trump go into the pot."),
};

/**
 * @param {Api.game.ScoreLine} line
 * @param {Api.game.MatchSetup} setup
 */
export function dealSummary(line, setup) {
  const rows = sidesOf(setup.rules).map((side) => {
    const score = line.seats[side[0]];
    return h(
      "li.row",
      sideFaces(setup, side),
      h("div.grow", sideNames(setup, side), h("small", details(score, setup.rules))),
      h(
        "b.change",
        { class: score.change > 0 ? "up" : score.change < 0 && "down" },
        signed(score.change),
      ),
    );
  });
  return [
    h("h2", describeOutcome(line)),
    line.outcome in EXPLANATIONS && h("p.quiet", EXPLANATIONS[line.outcome]),
    line.outcome !== "OUTCOME_VOID" && h("ul.rows", rows),
  ];
}

/**
 * @param {Api.game.SeatScore} score
 * @param {Api.game.Rules} rules
 */
export function details({ tricks, bid, points, runs, bella, ski, potWon }, rules) {
  if (!isDeberc(rules)) return t("Tricks taken: {taken}. Bid: {bid}.", { taken: tricks, bid });
  const parts = [
    t("Points: {n}", { n: points }),
    runs && t("Runs: {n}", { n: runs }),
    bella && t("Bella"),
    ski && t("Ski"),
    potWon && `${t("Pot")}: ${potWon}`,
  ];
  return parts.filter(Boolean).join(" · ");
}
