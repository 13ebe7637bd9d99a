/** How one deal went, for each side. */

import { drawingOf, sidesOf } from "../games/drawings.js";
import { signed } from "../i18n.js";
import { h } from "../ui/dom.js";
import { avatarOf, nameOf } from "../ui/person.js";
import { describeOutcome } from "./narration.js";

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

/**
 * @param {Api.game.ScoreLine} line
 * @param {Api.game.MatchSetup} setup
 */
export function dealSummary(line, setup) {
  const drawing = drawingOf(setup.rules);
  const explanation = drawing.explanation(line, setup.rules);
  const rows = sidesOf(setup.rules).map((side) => {
    const score = line.seats[side[0]];
    return h(
      "li.row",
      sideFaces(setup, side),
      h(
        "div.grow",
        sideNames(setup, side),
        h("small.parts", drawing.details(line, side, setup.rules)),
      ),
      h(
        "b.change",
        { class: score.change > 0 ? "up" : score.change < 0 && "down" },
        signed(score.change),
      ),
    );
  });
  return [
    h("h2", describeOutcome(line)),
    explanation ? h("p.quiet", explanation) : null,
    line.outcome !== "OUTCOME_VOID" && h("ul.rows", rows),
  ];
}
