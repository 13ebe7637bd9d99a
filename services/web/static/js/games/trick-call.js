/** How Trick Call is drawn and taught. */

import { locale, t } from "../i18n.js";
import { speakingOrder } from "../table/seating.js";
import { h } from "../ui/dom.js";
import { inFull } from "./terms.js";

/** @type {import("./drawings.js").Drawing} */
export const trickCall = {
  cover: ["CARD_TS", "CARD_QD", "CARD_AH"],
  pitch: t("Say how many tricks you will take. Then take exactly that many."),
  lessons,
  sides: ({ seats }) => seats,
  lowestRank: ({ seats }) => 8 - 2 * seats,
  trumpVaries,
  chips,
  note: ({ tricks, bid }) => `${tricks}/${bid}`,
  legend: () => h("small.legend", t("The total, then tricks taken / bid")),
  explanation: () => "",
  upset: () => "",
  details: ({ seats }, [seat]) => takenAndBid(seats[seat].tricks, seats[seat].bid),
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

/** @param {Api.game.Rules} rules */
function lessons(rules) {
  const { mostCards: n = 0, deals = "", hook, scoring } = inFull(rules);
  /** @type {Record<string, string>} */
  const orders = {
    DEAL_ORDER_UP: t("The hands grow from one card to {n}.", { n }),
    DEAL_ORDER_DOWN: t("The hands shrink from {n} cards to one.", { n }),
    DEAL_ORDER_UP_DOWN: t("The hands grow from one card to {n}, and shrink back.", { n }),
    DEAL_ORDER_DOWN_UP: t("The hands shrink from {n} cards to one, and grow back.", { n }),
  };
  const ranks = [..."789TJQKA"].slice(trickCall.lowestRank(rules));
  return [
    [
      t("The idea"),
      [t("In each deal, you foretell how many tricks you will take."), orders[deals]].join(" "),
    ],
    [
      t("Bidding"),
      hook
        ? t(
            "Each player bids in turn. The dealer bids last, and may not make the bids add up to the number of tricks: somebody has to miss.",
          )
        : t("Each player bids in turn, and the dealer last. Any bid is allowed."),
    ],
    [
      t("Taking tricks"),
      t(
        "Everyone plays one card, following the suit led if they can. The highest card of that suit wins, and its player leads next.",
      ),
      ranks.map((rank) => `${rank}S`).join(" "),
    ],
    trumpVaries(rules)
      ? [
          t("Trump"),
          t(
            "Trump changes with each deal: spades, diamonds, clubs, hearts, and round again. If you cannot follow suit, play any card. Even the lowest trump beats every other suit.",
          ),
          "AS AD AC AH",
        ]
      : [
          t("Hearts are trump"),
          t(
            "If you cannot follow suit, play any card. Even the lowest heart beats every other suit.",
          ),
          `AC KC ${ranks[0]}H`,
        ],
    [
      t("Scoring"),
      scoring === "SCORING_CLASSIC"
        ? t("An exact bid scores the bid plus ten, and any other nothing. The highest total wins.")
        : t(
            "An exact bid scores the bid plus one. Each trick over or under costs two. The highest total wins.",
          ),
    ],
  ];
}
