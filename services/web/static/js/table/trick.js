/** The cards in the middle of the table. */

import { cardImage } from "../art/cards.js";
import { t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { animate, flyFrom, over } from "../ui/motion.js";
import { placeOf } from "./seating.js";

export class Trick {
  element = h("div.trick", { role: "group", "aria-label": t("Trick") });
  /** @type {Map<Api.game.Card, HTMLElement>} */
  #images = new Map();

  /**
   * @param {Api.table.View} view
   * @param {(seat: number, card: Api.game.Card) => DOMRect} source
   */
  show({ trick, totals, table }, source) {
    for (const [card, image] of this.#images) {
      if (trick.cards.includes(card)) continue;
      image.remove();
      this.#images.delete(card);
    }
    trick.cards.forEach((card, index) => {
      const seat = (trick.leader + index) % totals.length;
      let image = this.#images.get(card);
      if (!image) {
        image = cardImage(card, { "data-place": placeOf(seat, table.seat ?? 0, totals.length) });
        this.#images.set(card, image);
        this.element.append(image);
        if (this.element.isConnected) flyFrom(image, source(seat, card));
      }
      image.classList.toggle("winning", trick.winner === seat);
    });
  }

  /** @param {DOMRect} winner */
  sweepTo(winner) {
    for (const image of this.#images.values()) {
      const options = /** @type {const} */ ({ easing: "ease-in", fill: "forwards" });
      animate(image, [{ ...over(image, winner), opacity: 0 }], 320, options);
    }
  }
}
