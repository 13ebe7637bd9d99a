/** Trick Call's guided match, on the deals of `games/trick_call/guided.py`. */

import { t } from "../i18n.js";
import { speakingOrder } from "../table/seating.js";

const LEAD_A_TRUMP = t("You won, so you lead. No card left can beat this trump.");

/** @type {import("./guides.js").Guide} */
export const guide = {
  welcome: [
    t("Everyone lays one card in turn. That is a trick, and the best card takes it."),
    t("Before each deal you bid: you say how many tricks you will take. Only an exact bid scores."),
    t("Let's play four short deals. Follow the glow, or try your own way."),
  ],
  deals: [
    [
      [
        [
          "bid 1",
          t("Hearts are trump: any heart beats the other suits. Yours should win, so bid 1."),
        ],
        ["8H", t("Play your heart. Even the eight of trumps beats the ace of clubs.")],
      ],
    ],
    [
      [
        ["bid 0", t("Two low cards, and no trump. A bid of nothing scores too, so bid 0.")],
        ["7S", t("A spade was led, and you must follow suit if you can. Play the seven.")],
        ["8D", t("With no spade, play anything. Only a trump or the suit led can win.")],
      ],
    ],
    [
      [
        ["bid 1", t("You lead first this time, and the ace is the highest card. Bid 1.")],
        ["AC", t("Lead the ace now, while the others still have clubs to follow with.")],
        ["7D", t("That is your one trick. Now lose the rest: lead your lowest card.")],
        ["8S", t("This one loses too, which is just what you want.")],
      ],
    ],
    [
      [
        [
          "bid 3",
          t("As dealer you may not make the bids add up to 4. Three top trumps are safe: bid 3."),
        ],
        [
          "AS",
          t("This ace could win one trick too many. You cannot follow suit, so throw it away."),
        ],
        ["QH", t("Now take your three tricks. Play a trump.")],
        ["KH", LEAD_A_TRUMP],
        ["AH", LEAD_A_TRUMP],
      ],
      [
        [
          "bid 4",
          t("As dealer you may not make the bids add up, so 3 is barred. Count on the ace: bid 4."),
        ],
        ["QH", t("You need every trick. You cannot follow suit, so play a trump.")],
        ["AH", LEAD_A_TRUMP],
        ["KH", LEAD_A_TRUMP],
        ["AS", t("Nobody has a trump left, so the ace wins.")],
      ],
    ],
  ],
  said(view, seat) {
    const bid = view.deal.bids[speakingOrder(view, seat)];
    return bid === undefined ? [] : [`bid ${bid}`];
  },
  tip: (view, seat) =>
    view.taken.counts[seat] < view.deal.bids[speakingOrder(view, seat)]
      ? t("You need more tricks: win with high cards and trumps.")
      : t("You need no more tricks: lose with what you can."),
  afterDeal: ({ seats }, seat) =>
    seats[seat].tricks === seats[seat].bid
      ? t("Exactly as you bid! That scores a point for each trick, and one more.")
      : t("You missed your bid. Each trick over or under costs two points."),
};
