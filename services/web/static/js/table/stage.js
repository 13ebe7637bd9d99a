/** Draws a view of a match on the felt. Live play and replays share it. */

import { cardBack, cardImage } from "../art/cards.js";
import { suitSign } from "../art/suits.js";
import { t } from "../i18n.js";
import { fill, h, set } from "../ui/dom.js";
import { flyFrom, mayMove } from "../ui/motion.js";
import { SUITS } from "../ui/words.js";
import { Hand } from "./hand.js";
import { Seat } from "./seat.js";
import { placeOf } from "./seating.js";
import { Trick } from "./trick.js";

/**
 * The felt, before anyone has sat down.
 * @param {Api.game.Rules} rules
 */
export function emptyBoard({ game }) {
  const suits = /** @type {Api.game.Suit[]} */ (Object.keys(SUITS)).map(suitSign);
  const felt = h("div.felt", { "aria-hidden": true }, h("div", suits), "trickhall");
  return h("div.board", { "data-game": game, tabindex: -1 }, felt);
}

export class Stage {
  trick = new Trick();
  #facts = h("div.facts");
  #stock = h("div.stock");

  /**
   * @param {Api.table.View} view
   * @param {HTMLElement} board An empty one.
   * @param {import("./hand.js").Pick} pick
   */
  constructor(view, board, pick = () => {}) {
    const { setup, seat: viewer = 0 } = view.table;
    const count = setup.seats.length;
    this.view = view;
    this.hand = new Hand(pick);
    this.seats = setup.seats.map((_, seat) => new Seat(setup, seat, placeOf(seat, viewer, count)));
    this.hand.element.hidden = view.table.seat === undefined;
    this.element = board;
    set(board, { "data-seats": count, class: view.table.seat === undefined && "watched" });
    board.append(
      this.#facts,
      ...this.seats.map((seat) => seat.element),
      this.#stock,
      this.trick.element,
      this.hand.element,
    );
  }

  /**
   * @param {Api.table.View} view
   * @param {Api.game.CardSet[]} [openHands]
   */
  show(view, openHands) {
    this.view = view;
    // The trick goes first, since a card flies from where it still is in the hand.
    this.trick.show(view, (seat, card) => this.hand.placeOf(card) ?? this.placeOf(seat));
    this.hand.show(view, () => this.#deck());
    for (const [index, seat] of this.seats.entries()) seat.show(view, openHands?.[index]?.cards);
    fill(this.#facts, facts(view));
    fill(this.#stock, stock(view.deal));
  }

  /** @param {number} seat */
  placeOf(seat) {
    return this.seats[seat].portrait.getBoundingClientRect();
  }

  /** Sends every hand flying out from the middle. */
  deal() {
    if (!mayMove()) return;
    const deck = this.#deck();
    for (const hand of this.element.querySelectorAll(".fan, .hand")) {
      for (const [index, card] of [...hand.children].entries()) flyFrom(card, deck, 1 + index * 60);
    }
  }

  #deck() {
    return this.trick.element.getBoundingClientRect();
  }
}

/** @param {Api.table.View} view */
function facts({ deal, sheet }) {
  const pot = sheet.at(-1)?.pot;
  const bids = deal.bids.reduce((sum, bid) => sum + bid, 0);
  /** @type {(label: string, value: import("../ui/dom.js").Child) => HTMLElement} */
  const fact = (label, value) => h("div.fact", h("small", label), h("b", value));
  return [
    deal.trump !== "SUIT_UNSPECIFIED" && fact(t("Trump"), h("span.coin", suitSign(deal.trump))),
    deal.bids.length > 0 && fact(t("Bids"), `${bids}/${deal.handSize}`),
    deal.bottom !== "CARD_UNSPECIFIED" && fact(t("Bottom"), cardImage(deal.bottom)),
    pot ? fact(t("Pot"), pot) : null,
  ];
}

/** @param {Api.table.Deal} deal */
function stock({ phase, upcard }) {
  if (!["PHASE_FIRST_ROUND", "PHASE_SECOND_ROUND", "PHASE_SEVEN"].includes(phase)) return null;
  const refused = phase === "PHASE_SECOND_ROUND" && "refused";
  return h(
    "figure",
    h("div", cardBack(), cardImage(upcard, { class: refused })),
    h("figcaption", t("Upcard")),
  );
}
