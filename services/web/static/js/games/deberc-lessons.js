/** Deberc as one table plays it, in as few words as a first game needs. */

import { t } from "../i18n.js";
import { inFull } from "./terms.js";

/** @param {(string | false | undefined)[]} sentences */
const text = (...sentences) => sentences.filter(Boolean).join(" ");

/** @type {Record<string, string>} */
const BIDE_PENALTIES = {
  BIDE_PENALTY_FROM_THIRD: t("From a side's third bide on, each costs 100."),
  BIDE_PENALTY_EVERY_THIRD: t("Every third bide of a side costs 100."),
};

/** @param {Api.game.Rules} chosen */
export function lessons(chosen) {
  const rules = inFull(chosen);
  const target = Number(rules.target.replace("TARGET_", ""));
  const isFour = rules.seats === 4;
  const upcardOfFour =
    rules.upcardTo === "UPCARD_TO_DECLARER"
      ? t("Everyone gets two more cards, and the upcard goes to whoever chose trump.")
      : t("Everyone gets two more cards, and the upcard goes to the dealer.");
  return [
    [
      t("The idea"),
      text(
        t("Take tricks with valuable cards in them."),
        target
          ? t("The first to reach {n} wins.", { n: target })
          : t("The best score in one deal wins."),
        isFour && rules.partners && t("Four players play in pairs, facing each other."),
      ),
    ],
    [
      t("Choosing trump"),
      text(
        t(
          "Look at your first six cards, and take the upcard's suit as trump, or pass. If all pass, you may name another suit.",
        ),
        rules.forcedDealer
          ? t("The dealer may not pass the second time.")
          : t(
              "If all pass again, the deal is void. After two void deals in a row, the dealer must choose.",
            ),
      ),
    ],
    [
      t("The draw"),
      text(
        isFour
          ? upcardOfFour
          : t(
              "Everyone gets three more cards. The upcard stays out of play, and so does the bottom card, which is shown.",
            ),
        rules.sevenSwap &&
          t("If the upcard's suit is trump, its seven may be swapped for the upcard."),
        t("Seven trumps in a row win the match at once."),
      ),
    ],
    [
      t("Trumps"),
      t("From the top: jack 20, nine 14, ace 11, ten 10, king 4, queen 3."),
      "JH 9H AH TH KH QH 8H 7H",
    ],
    [
      t("Other suits"),
      t("From the top: ace 11, ten 10, king 4, queen 3, jack 2. The last trick is worth 10 more."),
      "AS TS KS QS JS 9S 8S 7S",
    ],
    [
      t("Taking tricks"),
      text(
        t("Follow suit. If you cannot, you must play a trump."),
        rules.alwaysOvertrump
          ? t("Whenever you play a trump, beat the highest one in the trick if you can.")
          : t("When a trump is led, beat it if you can."),
      ),
    ],
    [
      t("Runs and bella"),
      t(
        "Three in a row is a tierce, worth 20; four or more, a poltinnik, worth 50. Only the holder of the best run scores them, and only if their side takes a trick. The trump king and queen are bella, worth 20. Both are called for you.",
      ),
      "9D TD JD QD KD",
    ],
    [
      t("Bides and skis"),
      text(
        t("The side that chose trump must score the most."),
        rules.winnerTakesAll && t("Then it takes everyone's points."),
        t("If it falls short, it gets a bide, and its points go to the best rival."),
        BIDE_PENALTIES[rules.bidePenalty ?? ""],
        t("On a tie its points hang in a pot, for the best side of the next deal."),
        rules.skiPenalty
          ? t("A side with no trick gets a ski, which costs {n}.", { n: rules.skiPenalty })
          : t("A side with no trick gets a ski, which costs nothing."),
      ),
    ],
  ];
}
