/** How Deberc is drawn. */

import { suitSign } from "../art/suits.js";
import { signed, t } from "../i18n.js";
import { speakingOrder } from "../table/seating.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { RUNS } from "../ui/words.js";

/** @type {import("./drawings.js").Drawing} */
export const deberc = {
  cover: ["CARD_JC", "CARD_QH", "CARD_KS"],
  pitch: t("Choose trump, call your runs and bella, and outscore the others."),
  sides: ({ seats, partners }) => (seats === 4 && partners !== false ? 2 : seats),
  lowestRank: () => 0,
  trumpVaries: () => true,
  chips,
  note: ({ change }) => signed(change),
  legend,
  upset: ({ outcome }) =>
    outcome === "OUTCOME_DEBERC" ? t("Seven trumps in a row win the match at once.") : "",
  facts,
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
    : call && RUNS[call.kind];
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
    h("span", h("span.mark.call", icon("cards")), t("Runs")),
    h("span", h("span.mark.call", icon("crown")), t("Bella")),
    h("span", h("span.mark", t("B")), t("Bide")),
    h("span", h("span.mark", icon("eggs")), t("Hanging bide")),
    h("span", h("span.mark", icon("skis")), t("Ski")),
  );
}

/** @type {import("./drawings.js").Drawing["facts"]} */
function facts({ trump, declarer = -1 }) {
  return [
    [
      t("Chose trump"),
      (_, side) => side.includes(declarer) && h("span.chip.light", suitSign(trump)),
    ],
    [t("Tricks"), ({ tricks }) => tricks],
  ];
}
