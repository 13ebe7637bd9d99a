/** One player at the table: face, name, score, and what they have said in this deal. */

import { myId } from "../api/session.js";
import { cardBack, cardImage } from "../art/cards.js";
import { drawingOf, hasPartners } from "../games/drawings.js";
import { figure, t } from "../i18n.js";
import { fill, h, range, set } from "../ui/dom.js";
import { avatarOf, nameWithMenu, openPlayerMenu } from "../ui/person.js";
import { cardsHeld } from "./seating.js";

const BUBBLE_MS = 2400;

export class Seat {
  #seat;
  #total = h("b.total");
  #chips = h("div.chips");
  #fan = h("div.fan");
  #bubble = h("div.bubble", { "aria-hidden": true });
  #dealer = h("span.dealer", { role: "img", title: t("Dealer") }, t("D"));
  #bubbleTimer = 0;

  /**
   * @param {Api.game.MatchSetup} setup
   * @param {number} seat
   * @param {string} place
   */
  constructor(setup, seat, place) {
    const occupant = setup.seats[seat];
    this.#seat = seat;
    this.portrait = h("div.portrait", avatarOf(occupant, seat), this.#dealer);
    if (occupant.playerId && occupant.playerId !== myId()) {
      const onclick = () => openPlayerMenu(String(occupant.playerId));
      this.portrait.append(h("button.cover", { "aria-label": t("About this player"), onclick }));
    }
    const tag = occupant.bot && h("small", t("bot"));
    const id = `name-at-${place}`;
    const score = [h("span.unseen", t("Score")), this.#total];
    this.element = h(
      "div.seat",
      {
        role: "group",
        "aria-labelledby": id,
        "data-place": place,
        "data-player": occupant.playerId,
      },
      this.#fan,
      this.portrait,
      h("div.plate", h("span", { id }, nameWithMenu(occupant, seat), tag), score),
      this.#chips,
      this.#bubble,
    );
    if (hasPartners(setup.rules)) set(this.element, { "data-side": seat % 2 });
  }

  /**
   * @param {Api.table.View} view
   * @param {Api.game.Card[]} [openHand]
   */
  show(view, openHand) {
    const seat = this.#seat;
    this.element.ariaCurrent = String(
      this.element.classList.toggle("active", view.turn.seat === seat),
    );
    this.element.classList.toggle("away", view.absent.seats.includes(seat));
    this.portrait.querySelector(".clock")?.remove();
    this.#dealer.hidden = view.deal.dealer !== seat;
    this.#total.textContent = figure(view.totals[seat]);
    fill(this.#chips, ...chips(view, seat));

    const count = view.table.seat === seat ? 0 : cardsHeld(view, seat);
    if (!openHand && count === this.#fan.children.length) return;
    set(this.#fan, { "--count": count });
    this.#fan.classList.toggle("open", Boolean(openHand));
    /** @param {number} index */
    const card = (index) =>
      openHand?.[index] ? cardImage(openHand[index]) : cardBack({ "--index": index });
    fill(this.#fan, range(count).map(card));
  }

  /** @param {import("../ui/dom.js").Child} words */
  say(words) {
    fill(this.#bubble, h("span", words));
    clearTimeout(this.#bubbleTimer);
    this.#bubbleTimer = setTimeout(() => this.hush(), BUBBLE_MS);
  }

  hush() {
    fill(this.#bubble);
  }
}

/**
 * @param {Api.table.View} view
 * @param {number} seat
 */
function chips(view, seat) {
  const own = drawingOf(view.table.setup.rules).chips(view, seat);
  const absence = view.absent.goneSeats.includes(seat) ? t("Gone") : t("Away");
  return [own, view.absent.seats.includes(seat) && h("span.chip", absence)];
}
