/** How Trick Call is drawn. */

import { locale, t } from "../i18n.js";
import { speakingOrder } from "../table/seating.js";
import { h } from "../ui/dom.js";

/** @type {import("./drawings.js").Drawing} */
export const trickCall = {
  cover: ["CARD_TS", "CARD_QD", "CARD_AH"],
  pitch: t("Say how many tricks you will take. Then take exactly that many."),
  sides: ({ seats }) => seats,
  lowestRank: ({ seats }) => 8 - 2 * seats,
  trumpVaries,
  chips,
  note: ({ tricks, bid }) => `${tricks}/${bid}`,
  legend: () => h("small.legend", t("The total, then tricks taken / bid")),
  upset: () => "",
  facts: () => [
    [t("Bid"), ({ bid }) => bid],
    [t("Tricks"), ({ tricks }) => tricks],
  ],
  figures: ({ bidAccuracy, tricks }) => [
    [t("Exact bids"), bidAccuracy.toLocaleString(locale, { style: "percent" })],
    [t("Tricks"), tricks],
  ],
};

/** @param {Api.game.Rules} rules */
function trumpVaries({ trump }) {
  return trump === "TRUMP_RULE_ROTATING";
}

/** @type {(taken: number, bid: number) => string} */
const takenAndBid = (taken, bid) => t("Tricks taken: {taken}. Bid: {bid}.", { taken, bid });

/**
 * @param {Api.table.View} view
 * @param {number} seat
 */
function chips(view, seat) {
  const bid = view.deal.bids[speakingOrder(view, seat)];
  if (bid === undefined) return null;
  if (view.deal.phase === "PHASE_BIDDING") return h("span.chip", t("Bid {bid}", { bid }));
  const taken = view.taken.counts[seat];
  const standing = taken === bid ? "good" : taken > bid && "bad";
  const props = { class: standing, role: "img", title: takenAndBid(taken, bid) };
  return h("span.chip", props, t("{taken} of {bid}", { taken, bid }));
}
