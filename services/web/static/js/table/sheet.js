/** The score sheet as it is kept on paper: running totals, with B for a bide, skis and the pot. */

import { suitSign } from "../art/suits.js";
import { drawingOf, sidesOf } from "../games/drawings.js";
import { figure, t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { sideHeading } from "./sides.js";
import { openSummary } from "./summary.js";

/** @param {Api.table.View} view */
export function scoreSheet({ table: { setup }, sheet, totals }) {
  const sides = sidesOf(setup.rules);
  const drawing = drawingOf(setup.rules);
  const pot = sheet.at(-1)?.pot ?? 0;
  const heads = sides.map((side) => sideHeading(setup, side));
  const rows = sheet.map((line) =>
    h(
      "tr",
      { onclick: () => openSummary(line, setup) },
      h("th", { scope: "row" }, opener(line, drawing.trumpVaries(setup.rules))),
      sides.map((side) => cell(line, side, setup.rules)),
    ),
  );
  const sums = sides.map(([seat]) => h("td", figure(totals[seat])));
  return h(
    "div.paper",
    h(
      "table",
      h("caption.unseen", t("Score sheet")),
      h("thead", h("tr", h("td"), heads)),
      h("tbody", rows),
      h("tfoot", h("tr", h("th", { scope: "row", "aria-label": t("Total") }, "Σ"), sums)),
    ),
    pot > 0 && h("p.pot", icon("eggs"), `${t("Pot")}: ${pot}`),
    h("div.ruled"),
    sheet.length > 0 && h("small.legend", t("Press a deal to see how its score adds up.")),
    drawing.legend(),
  );
}

/**
 * A keyboard's way to press the row.
 * @param {Api.game.ScoreLine} line
 * @param {boolean} withTrump
 */
function opener({ number, trump }, withTrump) {
  const label = t("Deal {n}", { n: number + 1 });
  const props = { type: "button", "aria-label": label, "aria-haspopup": "dialog" };
  return h(
    "button",
    props,
    number + 1,
    withTrump && trump !== "SUIT_UNSPECIFIED" && suitSign(trump),
  );
}

/**
 * @param {Api.game.ScoreLine} line
 * @param {number[]} side
 * @param {Api.game.Rules} rules
 */
function cell(line, side, rules) {
  const { seats, outcome, declarer } = line;
  if (outcome === "OUTCOME_VOID") return h("td", { title: t("Everyone passes") }, "—");
  const score = seats[side[0]];
  const declared = declarer !== undefined && side.includes(declarer);
  /** @type {(title: string, ...sign: import("../ui/dom.js").Child[]) => HTMLElement} */
  const mark = (title, ...sign) => h("span.mark", { role: "img", title }, ...sign);
  /** @type {typeof mark} */
  const call = (title, ...sign) => h("span.mark.call", { role: "img", title }, ...sign);
  return h(
    "td",
    { class: declared && "declared" },
    h("b", figure(score.total)),
    declared && outcome === "OUTCOME_BIDE" && mark(t("Bide!"), t("B"), h("sub", score.bides)),
    declared && outcome === "OUTCOME_HANGING" && mark(t("Hanging bide"), icon("eggs")),
    score.ski && mark(t("Ski"), icon("skis")),
    h(
      "small",
      { class: score.change > 0 ? "up" : score.change < 0 && "down" },
      drawingOf(rules).note(score),
    ),
    score.runs > 0 && call(`${t("Runs")}: ${score.runs}`, icon("cards"), h("sub", score.runs)),
    score.bella && call(t("Bella"), icon("crown")),
  );
}
