/** Trick Call as one table plays it. */

import { t } from "../i18n.js";
import { inFull } from "./terms.js";
import { trickCall } from "./trick-call.js";

/** @type {import("./lessons.js").Lessons} */
export function lessons(rules) {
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
      [t("In each deal, you foretell how many tricks you will take."), orders[deals]],
    ],
    [
      t("The cards"),
      [
        t("Each suit has these cards, from the lowest to the highest."),
        t("The deal goes round clockwise. The player after the dealer speaks and plays first."),
      ],
      ranks.map((rank) => `${rank}S`).join(" "),
    ],
    [
      t("Bidding"),
      [
        hook
          ? t(
              "Each player bids in turn. The dealer bids last, and may not make the bids add up to the number of tricks: somebody has to miss.",
            )
          : t("Each player bids in turn, and the dealer last. Any bid is allowed."),
      ],
    ],
    [
      t("Taking tricks"),
      [
        t(
          "Everyone plays one card, following the suit led if they can. The highest card of that suit wins, and its player leads next.",
        ),
        t("Any card may be led, and nobody has to win a trick or to play a trump."),
      ],
    ],
    trickCall.trumpVaries(rules)
      ? [
          t("Trump"),
          [
            t(
              "Trump changes with each deal: spades, diamonds, clubs, hearts, and round again. If you cannot follow suit, play any card. Even the lowest trump beats every other suit.",
            ),
          ],
          "AS AD AC AH",
        ]
      : [
          t("Hearts are trump"),
          [
            t(
              "If you cannot follow suit, play any card. Even the lowest heart beats every other suit.",
            ),
          ],
          `AC KC ${ranks[0]}H`,
        ],
    [
      t("Scoring"),
      [
        scoring === "SCORING_CLASSIC"
          ? t(
              "An exact bid scores the bid plus ten, and any other nothing. The highest total wins.",
            )
          : t(
              "An exact bid scores the bid plus one. Each trick over or under costs two. The highest total wins.",
            ),
        t("Equal totals share a place."),
      ],
    ],
  ];
}
