/** Deberc as one table plays it. */

import { t } from "../i18n.js";
import { inFull } from "./terms.js";

/** @type {Record<string, string>} */
const BIDE_PENALTIES = {
  BIDE_PENALTY_FROM_THIRD: t("From a side's third bide on, each costs 100."),
  BIDE_PENALTY_EVERY_THIRD: t("Every third bide of a side costs 100."),
};

/** @type {import("./lessons.js").Lessons} */
export function lessons(chosen) {
  const rules = inFull(chosen);
  const target = Number(rules.target.replace("TARGET_", ""));
  const isFour = rules.seats === 4;
  const hasPairs = isFour && rules.partners;
  const upcardOfFour =
    rules.upcardTo === "UPCARD_TO_DECLARER"
      ? t("Everyone gets two more cards, and the upcard goes to whoever chose trump.")
      : t("Everyone gets two more cards, and the upcard goes to the dealer.");
  return [
    [
      t("The idea"),
      [
        t("Take tricks with valuable cards in them."),
        target
          ? t("The first to reach {n} wins.", { n: target })
          : t("The best score in one deal wins."),
        hasPairs
          ? t("Four players play in pairs, facing each other.")
          : t("Each player is a side of their own."),
        t("The deal goes round clockwise. The player after the dealer speaks and plays first."),
      ],
    ],
    [
      t("Choosing trump"),
      [
        t(
          "Look at your first six cards, and take the upcard's suit as trump, or pass. If all pass, you may name another suit.",
        ),
        rules.forcedDealer
          ? t("The dealer may not pass the second time.")
          : t(
              "If all pass again, the deal is void. After two void deals in a row, the dealer must choose.",
            ),
      ],
    ],
    [
      t("The draw"),
      [
        isFour
          ? upcardOfFour
          : t(
              "Everyone gets three more cards. The upcard stays out of play, and so does the bottom card, which is shown.",
            ),
        rules.sevenSwap &&
          t("If the upcard's suit is trump, its seven may be swapped for the upcard."),
        rules.sevenSwap && isFour && t("Whoever held the upcard then gets the seven."),
        t("Seven trumps in a row win the match at once."),
      ],
    ],
    [
      t("Trumps"),
      [t("From the top: jack 20, nine 14, ace 11, ten 10, king 4, queen 3.")],
      "JH 9H AH TH KH QH 8H 7H",
    ],
    [
      t("Other suits"),
      [
        t(
          "From the top: ace 11, ten 10, king 4, queen 3, jack 2. The last trick is worth 10 more.",
        ),
      ],
      "AS TS KS QS JS 9S 8S 7S",
    ],
    [
      t("Taking tricks"),
      [
        t("Follow suit. If you cannot, you must play a trump."),
        t("With neither, play any card."),
        rules.alwaysOvertrump
          ? t("Whenever you play a trump, beat the highest one in the trick if you can.")
          : t("When a trump is led, beat it if you can."),
        hasPairs && t("That goes for your partner's trump too."),
        t(
          "The highest trump wins, or else the highest card of the suit led. Its player leads next.",
        ),
      ],
    ],
    [
      t("Runs"),
      [
        t(
          "Three cards of a suit in a row, in the order 7 8 9 10 J Q K A, are a tierce, worth 20. Four or more are a poltinnik, worth 50.",
        ),
        t("Runs are called with your first card, unless you switch that off."),
        t(
          "A poltinnik beats a tierce; then the higher top card wins, then trumps, then the earlier call.",
        ),
        t("Only the best caller scores, for all their runs, and only if their side takes a trick."),
      ],
      "9D TD JD QD KD",
    ],
    [
      t("Bella"),
      [
        t(
          "The trump king and queen in one hand are bella, worth 20 even with no trick. It is called as you play the first of them, and they may be in a run too.",
        ),
      ],
      "KH QH",
    ],
    [
      t("Scoring"),
      [
        t("A side's deal points are its cards, the last trick, its runs and its bella."),
        t("The side that chose trump must score the most."),
        rules.winnerTakesAll
          ? t("Then it takes everyone's points.")
          : t("Then every side keeps its own points."),
      ],
    ],
    [
      t("Bides and skis"),
      [
        t(
          "If the side that chose trump falls short, it gets a bide, and its points go to the best rival.",
        ),
        rules.seats > 2 && !hasPairs && t("Rivals who tie for best split them."),
        BIDE_PENALTIES[rules.bidePenalty ?? ""],
        rules.skiPenalty
          ? t("A side with no trick gets a ski, which costs {n}.", { n: rules.skiPenalty })
          : t("A side with no trick gets a ski, which costs nothing."),
      ],
    ],
    [
      t("Hanging bide"),
      [
        t(
          "If the side that chose trump ties with its best rival, its points go into a pot. That is not counted as a bide.",
        ),
        t(
          "The side with the most points in the next deal wins the pot. On a tie it stays, and at the end of the match it is lost.",
        ),
      ],
    ],
    [
      t("The end"),
      target
        ? [
            t(
              "After a deal, the highest total wins if it is {n} or more. While the lead is shared, play goes on.",
              { n: target },
            ),
          ]
        : [t("The match ends after one deal that is played."), t("Equal totals share a place.")],
    ],
  ];
}
