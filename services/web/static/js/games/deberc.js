/** How Deberc is drawn. */

import { suitSign } from "../art/suits.js";
import { signed, t } from "../i18n.js";
import { describeRun } from "../table/narration.js";
import { speakingOrder } from "../table/seating.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { lessons } from "./deberc-lessons.js";
import { inFull } from "./terms.js";

/** @type {import("./drawings.js").Drawing} */
export const deberc = {
  cover: ["CARD_JC", "CARD_QH", "CARD_KS"],
  pitch: t("Choose trump, call your runs and bella, and outscore the others."),
  lessons,
  sides: ({ seats, partners }) => (seats === 4 && partners !== false ? 2 : seats),
  lowestRank: () => 0,
  trumpVaries: () => true,
  chips,
  note: ({ change }) => signed(change),
  legend,
  explanation,
  upset: ({ outcome }) => (outcome === "OUTCOME_DEBERC" ? EXPLANATIONS[outcome] : ""),
  details,
  figures: ({ bides, bellas }) => [
    [t("Bides"), bides],
    [t("Bellas"), bellas],
  ],
};

/**
 * @param {Api.table.View} view
 * @param {number} seat
 */
function chips(view, seat) {
  const { deal, taken, totals } = view;
  const passed =
    deal.declarer === undefined && speakingOrder(view, seat) < deal.passes % totals.length;
  const call = deal.runCalls.find((run) => run.seat === seat);
  const runs = deal.shownRuns
    ? deal.shownRuns.seat === seat && `+${deal.shownRuns.points}`
    : call && describeRun(call);
  const tricks = taken.counts[seat];
  const title = t("Tricks: {n}", { n: tricks });
  return [
    passed && h("span.chip", t("Pass")),
    deal.declarer === seat &&
      h("span.chip.light", { title: t("Chose trump") }, suitSign(deal.trump)),
    tricks > 0 && h("span.chip", { role: "img", title }, icon("cards"), tricks),
    runs && h("span.chip.gold", runs),
    deal.bella === seat && h("span.chip.gold", t("Bella")),
  ];
}

function legend() {
  return h(
    "small.legend",
    { "aria-hidden": true },
    h("span", h("u", "12"), t("Chose trump")),
    h("span", h("span.mark", t("B")), t("Bide")),
    h("span", h("span.mark", icon("eggs")), t("Hanging bide")),
    h("span", h("span.mark", icon("skis")), t("Ski")),
  );
}

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  OUTCOME_VOID: t("The cards are dealt again."),
  OUTCOME_BIDE: t("The side that chose trump falls short, and its points go to the best rival."),
  OUTCOME_HANGING: t("A tie: the points of the side that chose trump go into the pot."),
  OUTCOME_DEBERC: t("Seven trumps in a row win the match at once."),
};

/**
 * @param {Api.game.ScoreLine} line
 * @param {Api.game.Rules} rules
 */
function explanation({ outcome }, { winnerTakesAll }) {
  const takesAll = t("The side that chose trump has the most, and takes everyone's points.");
  return EXPLANATIONS[outcome] ?? (winnerTakesAll ? takesAll : "");
}

/**
 * Accounts for all of a side's change of total, a line for each part.
 * @param {Api.game.ScoreLine} line
 * @param {number[]} side
 * @param {Api.game.Rules} rules
 */
function details({ seats, outcome, declarer = -1 }, side, rules) {
  const { change, points, runs, bella, ski, bides, potWon } = seats[side[0]];
  const skiCost = ski ? (inFull(rules).skiPenalty ?? 0) : 0;
  const scored = change + skiCost - potWon;
  const isBide = outcome === "OUTCOME_BIDE" && side.includes(declarer);
  const calls = [runs && t("runs {n}", { n: runs }), bella && t("bella")].filter(Boolean);
  /** @type {(words: string, amount: number) => string} */
  const worth = (words, amount) => (amount ? `${words}: ${signed(amount)}` : words);
  const parts = [
    calls.length
      ? t("Points: {n}, with {calls}", { n: points, calls: calls.join(", ") })
      : t("Points: {n}", { n: points }),
    scored > points && worth(t("Taken over"), scored - points),
    isBide && worth(t("Bide no. {n}", { n: bides }), scored),
    ski && worth(t("Ski"), -skiCost),
    potWon && worth(t("Pot"), potWon),
  ];
  return parts.filter(Boolean).join("\n");
}
