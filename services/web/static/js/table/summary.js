/** How one deal went: each side's score as a sum, and a sentence for each surprise. */

import { drawingOf, sidesOf } from "../games/drawings.js";
import { figure, signed, t } from "../i18n.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { describeOutcome } from "./narration.js";
import { remarksOn } from "./remarks.js";
import { sideHeading } from "./sides.js";

/** @import { Child } from "../ui/dom.js" */

/** What a side made by its own play. @type {Record<string, string>} */
const MADE = {
  PART_KIND_CARDS: t("Cards"),
  PART_KIND_LAST_TRICK: t("Last trick"),
  PART_KIND_RUNS: t("Runs"),
  PART_KIND_BELLA: t("Bella"),
};

/** What the result then gave or took. @type {Record<string, string>} */
const SETTLED = {
  PART_KIND_HANDED_OVER: t("Handed over"),
  PART_KIND_TAKEN_OVER: t("Taken over"),
  PART_KIND_INTO_POT: t("Into the pot"),
  PART_KIND_POT_WON: t("From the pot"),
  PART_KIND_BIDE_PENALTY: t("Bide penalty"),
  PART_KIND_SKI: t("Ski"),
  PART_KIND_TRICKS: t("For tricks"),
  PART_KIND_EXACT_BID: t("Exact bid"),
  PART_KIND_OVERTRICKS: t("Too many"),
  PART_KIND_UNDERTRICKS: t("Too few"),
};

/** @param {Api.game.ScoreLine} line */
export function summaryTitle(line) {
  const deal = t("Deal {n}", { n: line.number + 1 });
  return [deal, describeOutcome(line)].filter(Boolean).join(" · ");
}

/**
 * @param {Api.game.ScoreLine} line
 * @param {Api.game.MatchSetup} setup
 */
export function dealSummary(line, setup) {
  const wasPlayed = line.seats.some((score) => score.tricks);
  return [wasPlayed && sum(line, setup), sentences(remarksOn(line, setup))];
}

/**
 * @param {Api.game.ScoreLine} line
 * @param {Api.game.MatchSetup} setup
 */
export const openSummary = (line, setup) =>
  openDialog(summaryTitle(line), dealSummary(line, setup));

/** @param {string[]} remarks */
export function sentences(remarks) {
  const items = remarks.map((words) => h("li", words));
  return items.length > 0 && h("ul.remarks", items);
}

/**
 * @param {Api.game.ScoreLine} line
 * @param {Api.game.MatchSetup} setup
 */
function sum(line, setup) {
  const sides = sidesOf(setup.rules);
  /** @type {(label: string, cell: (score: Api.game.SeatScore, side: number[]) => Child, classes?: string) => HTMLElement} */
  const row = (label, cell, classes) =>
    h(
      "tr",
      { class: classes },
      h("th", { scope: "row" }, label),
      sides.map((side) => h("td", cell(line.seats[side[0]], side))),
    );
  /** @param {Record<string, string>} labels */
  const partRows = (labels) =>
    Object.entries(labels).flatMap(([kind, label]) => {
      /** @param {Api.game.SeatScore} score */
      const partOf = ({ parts }) => parts.find((part) => part.kind === kind);
      const cell = (/** @type {Api.game.SeatScore} */ score) => {
        const part = partOf(score);
        return part && signed(part.points);
      };
      return line.seats.some(partOf) ? row(label, cell, "part") : [];
    });
  const [made, settled] = [partRows(MADE), partRows(SETTLED)];
  const subtotal = row(t("Deal points"), ({ points }) => points, "subtotal");
  const facts = drawingOf(setup.rules).facts(line);
  const heads = sides.map((side) => sideHeading(setup, side));
  const table = h(
    "table",
    h("thead", h("tr", h("td"), heads)),
    h(
      "tbody.facts-of-deal",
      facts.map(([label, cell]) => row(label, cell)),
    ),
    h("tbody", made, made.length > 0 && settled.length > 0 && subtotal, settled),
    h(
      "tfoot",
      row(t("This deal"), change, "subtotal"),
      row(t("Total"), ({ total }) => figure(total)),
    ),
  );
  return h("div.sum", { "--sides": sides.length, tabindex: 0 }, table);
}

/** @param {Api.game.SeatScore} score */
const change = ({ change }) =>
  h("b.change", { class: change > 0 ? "up" : change < 0 && "down" }, signed(change));
