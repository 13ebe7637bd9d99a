/** The viewer's own cards, of which the legal ones can be played. */

import { cardImage, partsOf } from "../art/cards.js";
import { isRed, suitLetter } from "../art/suits.js";
import { t } from "../i18n.js";
import { oneTap } from "../preferences.js";
import { h, set } from "../ui/dom.js";
import { animate, flyFrom } from "../ui/motion.js";
import { isByFinger } from "../ui/slips.js";

/** @typedef {(card: Api.game.Card, how: "refused" | "chosen" | "played") => void} Pick */

export class Hand {
  element = h("div.hand", { role: "group", "aria-label": t("Your cards") });
  /** @type {Map<Api.game.Card, HTMLButtonElement>} */
  #buttons = new Map();
  #pick;
  #dealNumber = -1;

  /** @param {Pick} pick */
  constructor(pick) {
    this.#pick = pick;
  }

  /** @param {Api.game.Card} card */
  placeOf(card) {
    return this.#buttons.get(card)?.getBoundingClientRect();
  }

  /**
   * @param {Api.table.View} view
   * @param {() => DOMRect} deck Where new cards come from.
   */
  show(view, deck) {
    const cards = arranged(view.hand?.cards ?? [], view.deal.trump);
    const legal = view.turn.legal.flatMap((move) =>
      move.kind === "MOVE_KIND_CARD" ? move.card : [],
    );
    for (const [card, button] of this.#buttons) {
      if (cards.includes(card) && view.deal.number === this.#dealNumber) continue;
      button.remove();
      this.#buttons.delete(card);
    }
    const drawn = view.deal.number === this.#dealNumber;
    this.#dealNumber = view.deal.number;
    set(this.element, { "--count": cards.length });
    this.element.classList.toggle("choosing", legal.length > 0);

    const dealt = cards.filter((card) => !this.#buttons.has(card));
    cards.forEach((card, index) => {
      const button = this.#buttons.get(card) ?? this.#add(card);
      set(button, { "--index": index, "aria-disabled": !legal.includes(card) });
      button.classList.remove("hinted");
      if (!legal.includes(card)) button.classList.remove("chosen");
      const there = this.element.children[index] ?? null;
      if (there !== button) this.element.insertBefore(button, there);
    });
    // A whole new hand is dealt by the stage, together with the others.
    if (!drawn) return;
    for (const [index, card] of dealt.entries()) {
      flyFrom(/** @type {HTMLElement} */ (this.#buttons.get(card)), deck(), 1 + index * 60);
    }
  }

  /** @param {Api.game.Card} card */
  #add(card) {
    const button = h("button", { type: "button", "data-card": card }, cardImage(card));
    button.onclick = (click) => {
      if (button.ariaDisabled === "true") {
        const shake = [0, -5, 5, -3, 0].map((x) => ({ translate: `${x}px 0` }));
        animate(button, shake, 300);
        return this.#pick(card, "refused");
      }
      // A finger hides the narrow strip that it is aiming at, so it chooses before it plays.
      const choosesFirst = isByFinger(click) && !oneTap.value && !button.matches(".chosen");
      for (const each of this.#buttons.values()) {
        each.classList.toggle("chosen", choosesFirst && each === button);
      }
      this.#pick(card, choosesFirst ? "chosen" : "played");
    };
    this.#buttons.set(card, button);
    return button;
  }
}

/**
 * Trumps go last, and where they can the suits alternate in colour.
 * @param {Api.game.Card[]} cards
 * @param {Api.game.Suit} trump
 */
function arranged(cards, trump) {
  const unplaced = [...new Set(cards.map((card) => partsOf(card).suit))];
  /** @type {string[]} */
  const order = [];
  while (unplaced.length) {
    /** @param {string} suit */
    const suits = (suit) =>
      order.length
        ? isRed(suit) !== isRed(order[0])
        : trump !== "SUIT_UNSPECIFIED" && suit === suitLetter(trump);
    order.unshift(...unplaced.splice(Math.max(unplaced.findIndex(suits), 0), 1));
  }
  return order.flatMap((suit) => cards.filter((card) => partsOf(card).suit === suit));
}
