/** The expert's verdict on one seat's play, with a way to each of its costliest mistakes. */

import { call } from "../api/calls.js";
import { cardImage } from "../art/cards.js";
import { locale, t } from "../i18n.js";
import { describeMove } from "../table/narration.js";
import { button, notice } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/**
 * @param {string} matchId
 * @param {number} seat
 * @param {(decision: Api.ai.Decision) => void} visit
 */
export function reviewPanel(matchId, seat, visit) {
  async function review() {
    const { seats } = await call("ai.AdviceService/Review", { matchId });
    redraw(element, verdict(seats[seat], visit));
  }
  const element = h(
    "div.scrolls.stack",
    h(
      "p.quiet",
      t("See where the expert bot would have played otherwise, knowing only what you knew."),
    ),
    button(t("Review my play"), review, { class: "primary" }),
  );
  return element;
}

/**
 * @param {Api.ai.SeatSummary} summary
 * @param {(decision: Api.ai.Decision) => void} visit
 */
function verdict({ decisions, bestMoves, mistakes, costliest }, visit) {
  const numbers = [
    [t("Decisions"), decisions],
    [t("Best moves"), bestMoves],
    [t("Mistakes"), mistakes],
  ];
  const rows = costliest.map((decision) => {
    const loss = decision.played.loss.toLocaleString(locale, { maximumFractionDigits: 1 });
    const row = h(
      "button.row",
      { onclick: () => visit(decision) },
      h("b.grow", t("Deal {n}", { n: decision.deal + 1 })),
      shown(t("Played"), decision.played.move),
      shown(t("Better"), decision.best.move),
      h("b.change.down", `−${loss}`),
      icon("next"),
    );
    return h("li", row);
  });
  return [
    h(
      "dl.figures",
      numbers.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
    ),
    rows.length
      ? h("ul.rows.mistakes", rows)
      : notice("star", t("The expert finds no clear mistake.")),
  ];
}

/**
 * @param {string} label
 * @param {Api.game.Move} move
 */
function shown(label, move) {
  const picture =
    move.kind === "MOVE_KIND_CARD" ? cardImage(move.card) : h("span.chip", describeMove(move));
  return h("span.move", h("small", label), picture);
}

/**
 * The position just before a decision.
 * @param {import("./frames.js").Frame[]} frames
 * @param {Api.ai.Decision} decision
 */
export function frameBefore(frames, { deal, position, played: { move } }) {
  const start = frames.findIndex((frame) => frame.view.deal.number === deal);
  const moves = frames
    .slice(start + 1)
    .filter(({ events: [first] }) => !first.seatVacated && !first.seatReclaimed);
  // Keeping the seven is a move that leaves no trace, so cards cannot be found by counting.
  const frame =
    moves.find(({ events }) => events[0].cardPlayed?.card === move.card) ?? moves[position];
  return frames.indexOf(frame) - 1;
}
