/** Offers the viewer's legal moves, exactly as the table listed them. */

import { suitOf } from "../art/cards.js";
import { suitSign } from "../art/suits.js";
import { t } from "../i18n.js";
import { button, toggle } from "../ui/controls.js";
import { fill, h, range } from "../ui/dom.js";
import { SUITS } from "../ui/words.js";
import { describeMove } from "./narration.js";

/** @type {Record<string, string>} */
const QUESTIONS = {
  PHASE_BIDDING: t("How many tricks will you take?"),
  PHASE_FIRST_ROUND: t("Take the upcard's suit as trump?"),
  PHASE_SECOND_ROUND: t("Name another suit as trump?"),
  PHASE_SEVEN: t("Swap your trump seven for the upcard?"),
  PHASE_PLAY: t("Your turn"),
};

/** @param {Api.game.Move} move */
export const moveKey = ({ kind, bid, suit }) => `${kind}-${bid}-${suit}`;

/** @type {Record<string, (view: Api.table.View) => string>} */
const DUTIES = {
  DUTY_FOLLOW_SUIT: ({ trick }) =>
    t("You must follow suit: {suit}.", { suit: SUITS[suitOf(trick.cards[0])] }),
  DUTY_TRUMP: () => t("You cannot follow suit, so you must play a trump."),
  DUTY_OVERTRUMP: () => t("You must beat the highest trump."),
  DUTY_AVOID_BID: ({ deal: { barredBid: bid = 0, handSize: n } }) =>
    t("As dealer you may not bid {bid}: the bids must not add up to {n}.", { bid, n }),
  DUTY_CHOOSE_AS_FORCED_DEALER: () => t("No passing: at this table the dealer must choose."),
  DUTY_CHOOSE_AFTER_VOID_DEALS: () => t("No passing: after two void deals the dealer must choose."),
};

/**
 * The rules that narrow the viewer's choice, the broadest first.
 * @param {Api.table.View} view
 */
export const dutiesIn = (view) => view.turn.duties.flatMap((duty) => DUTIES[duty]?.(view) ?? []);

/**
 * Why a card is not among the legal ones.
 * @param {Api.game.Card} card
 * @param {Api.table.View} view
 */
export function whyNot(card, view) {
  const { turn, deal } = view;
  if (!turn.legal.length) return t("It is not your turn.");
  if (deal.phase !== "PHASE_PLAY") return `${t("Cards come later.")} ${QUESTIONS[deal.phase]}`;
  const isOfRightSuit = turn.legal.some((move) => suitOf(move.card) === suitOf(card));
  return dutiesIn(view).at(isOfRightSuit ? -1 : 0) ?? "";
}

export class Prompt {
  element = h("div.prompt");
  #act;
  /** @type {Api.game.Move[]} */
  #legal = [];
  #calls = { runs: true, bella: true };
  #turnId = 0;

  /** @param {(move: Api.game.Move) => void} act */
  constructor(act) {
    this.#act = act;
  }

  /**
   * Plays a card with whichever of the wanted calls it allows.
   * @param {Api.game.Card} card
   */
  play(card) {
    const { runs, bella } = this.#calls;
    const [move] = this.#legal
      .filter((move) => move.card === card && (runs || !move.runs) && (bella || !move.bella))
      .sort((a, b) => Number(b.runs) + Number(b.bella) - Number(a.runs) - Number(a.bella));
    this.#act(move);
  }

  /**
   * @param {Api.table.View} view
   * @returns {string} The question that is put, if any.
   */
  show(view) {
    const { turn, deal } = view;
    this.#legal = turn.legal;
    if (turn.id !== this.#turnId) this.#calls = { runs: true, bella: true };
    this.#turnId = turn.id;
    if (!turn.legal.length) {
      const waiting = deal.phase === "PHASE_SEVEN" && t("The trump seven may be swapped…");
      fill(this.element, waiting && h("p.pill", waiting));
      return "";
    }
    const question = QUESTIONS[deal.phase];
    if (deal.phase === "PHASE_PLAY") {
      fill(this.element, h("p.pill.gold", question), this.#callSwitches());
    } else {
      const offers = deal.phase === "PHASE_BIDDING" ? this.#bids(deal) : this.#choices(deal);
      const group = { role: "group", "aria-label": question };
      const why = dutiesIn(view).join(" ");
      const parts = [
        h("p", question),
        h("div.offers", offers),
        why && h("small", { id: "barred" }, why),
      ];
      fill(this.element, h("div.question", group, parts));
      return `${question} ${why}`.trim();
    }
    return question;
  }

  /**
   * Takes the place of the question, until the board is next drawn.
   * @param {string} words
   */
  remark(words) {
    const question = this.element.querySelector("p");
    if (question) question.textContent = words;
    else fill(this.element, h("p.pill", words));
  }

  #callSwitches() {
    const labels = { runs: t("Call runs"), bella: t("Call bella") };
    return /** @type {const} */ (["runs", "bella"])
      .filter((call) => this.#legal.some((move) => move[call]))
      .map((call) => toggle(labels[call], this.#calls[call], (on) => (this.#calls[call] = on)));
  }

  /** @param {Api.table.Deal} deal */
  #bids({ handSize }) {
    return range(handSize + 1).map((bid) => {
      const move = this.#legal.find((move) => move.bid === bid);
      if (move) return this.#offer(move, bid, "bid");
      return h("button.button.bid.barred", { disabled: true, "aria-describedby": "barred" }, bid);
    });
  }

  /** @param {Api.table.Deal} deal */
  #choices({ upcard }) {
    return this.#legal.map((move) => {
      const label = describeMove(move);
      if (move.kind === "MOVE_KIND_TRUMP") return this.#offer(move, suitSign(move.suit), "light");
      if (move.kind === "MOVE_KIND_TAKE") {
        return this.#offer(move, [label, suitSign(suitOf(upcard))], "light");
      }
      return this.#offer(move, label, move.kind === "MOVE_KIND_SWAP" ? "primary" : "");
    });
  }

  /**
   * @param {Api.game.Move} move
   * @param {import("../ui/dom.js").Child} label
   * @param {string} classes
   */
  #offer(move, label, classes) {
    return button(label, () => this.#act(move), { class: classes, "data-move": moveKey(move) });
  }
}
