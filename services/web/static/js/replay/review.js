/** The coach's verdict on one seat's play, with a way to each of its mistakes. */

import { call } from "../api/calls.js";
import { newId } from "../api/transport.js";
import { cardImage } from "../art/cards.js";
import { reasonFor } from "../coach/reasons.js";
import { watchReview } from "../coach/watching.js";
import { t } from "../i18n.js";
import { remember, soloSettings } from "../lobby/seats.js";
import { go } from "../router.js";
import { callsOf, describeMistake, signedTenths, tenths } from "../table/advice.js";
import { describeMove } from "../table/narration.js";
import { button, meter, notice } from "../ui/controls.js";
import { fill, h, redraw } from "../ui/dom.js";
import { failure } from "../ui/failure.js";
import { icon } from "../ui/icons.js";
import { loadStyles } from "../ui/styles.js";

await loadStyles("coach");

/**
 * @param {string} matchId
 * @param {number} seat
 * @param {(decision: Api.ai.Decision) => void} visit
 * @param {AbortSignal} left
 */
export function reviewPanel(matchId, seat, visit, left) {
  /** @param {Api.ai.Decision[]} decisions */
  const mistakesIn = (decisions) => decisions.filter((made) => made.seat === seat && made.mistake);

  async function review() {
    const bar = meter(t("Reviewing…"), 0, 1);
    const head = h("div.stack", { role: "status" }, h("p.quiet", t("Reviewing…")), bar);
    const list = h("ul.rows.mistakes");
    /**
     * Rows are only ever added, so that none moves from under a finger.
     * @param {Api.ai.Decision[]} decisions
     */
    function listNew(decisions) {
      const fresh = mistakesIn(decisions).slice(list.children.length);
      list.append(...fresh.map((decision) => mistakeRow(decision, visit)));
    }
    /** @type {Parameters<typeof watchReview>[1]} */
    function onNews(share, decisions) {
      bar.value = share;
      listNew(decisions);
    }
    redraw(element, head, list);
    try {
      const whole = await watchReview(matchId, onNews, left);
      if (!whole) return;
      listNew(whole.decisions);
      fill(head, verdict(whole.seats[seat]));
    } catch (error) {
      fill(element, failure(error, review));
    }
  }
  const element = h(
    "div.scrolls.stack.review",
    { tabindex: 0 },
    h("p.quiet", t("See where another move was better, knowing only what you knew.")),
    button(t("Review my play"), review, { class: "primary" }),
  );
  return element;
}

/**
 * What to say on the board, at the position of a mistake.
 * @param {string} matchId
 * @param {Api.ai.Decision} decision
 */
export function lessonAt(matchId, decision) {
  const { deal, position } = decision;
  const request = { requestId: newId(), matchId, deal, position, settings: soloSettings() };
  async function retry() {
    go(remember((await call("lobby.PlayService/RetryMatch", request)).assignment));
  }
  return [
    h("p", describeMistake(decision), " ", h("span.quiet", reasonFor(decision.kind))),
    button(t("Try again, unrated"), retry, { class: "primary" }),
  ];
}

/** @param {Api.ai.SeatSummary} summary */
function verdict({ decisions, bestMoves, mistakes, accuracy, byCards, byPlay }) {
  const numbers = [
    [t("Accuracy"), accuracy === undefined ? "–" : `${Math.round(accuracy)}%`],
    [t("Best moves"), `${bestMoves}/${decisions}`],
    [t("Mistakes"), mistakes],
  ];
  const [lead, cards, play] = [byCards + byPlay, byCards, byPlay].map(signedTenths);
  return [
    h(
      "dl.figures",
      numbers.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
    ),
    h(
      "p.quiet",
      t(
        "Against your rivals you came out at {lead} points: {cards} by the cards, and {play} by the play.",
        { lead, cards, play },
      ),
    ),
    !mistakes && notice("star", t("The coach finds no clear mistake.")),
  ];
}

/**
 * @param {Api.ai.Decision} decision
 * @param {(decision: Api.ai.Decision) => void} visit
 */
function mistakeRow(decision, visit) {
  const { deal, played, best, kind } = decision;
  const row = h(
    "button.row",
    { onclick: () => visit(decision) },
    h("b.grow", t("Deal {n}", { n: deal + 1 })),
    shown(t("Played"), played.move, best.move),
    shown(t("Better"), best.move, played.move),
    h("span.move", h("b.change.down", `−${tenths(played.loss)}`), h("small", t("points"))),
    icon("next"),
    h("small.reason", reasonFor(kind)),
  );
  return h("li", row);
}

/**
 * @param {string} label
 * @param {Api.game.Move} move
 * @param {Api.game.Move} other
 */
function shown(label, move, other) {
  const picture =
    move.kind === "MOVE_KIND_CARD" ? cardImage(move.card) : h("span.chip", describeMove(move));
  const calls = callsOf(move, [other]);
  return h("span.move", h("small", label), picture, calls && h("small.calls", calls));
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
