/** Why a move was a mistake. The server gives a kind only when these words are true of it. */

import { t } from "../i18n.js";

/** @type {Record<Exclude<Api.ai.MistakeKind, "MISTAKE_KIND_UNSPECIFIED">, string>} */
const REASONS = {
  MISTAKE_KIND_PLAYS_OUT_WORSE: t(
    "It did worse when both were played out, with the unseen cards dealt in many ways.",
  ),
  MISTAKE_KIND_BID_UNDER_SURE_TRICKS: t(
    "Your top trumps were sure to take more tricks than you bid.",
  ),
  MISTAKE_KIND_BID_TOO_HIGH: t("Your hand was better suited to a lower bid."),
  MISTAKE_KIND_BID_TOO_LOW: t("Your hand was better suited to a higher bid."),
  MISTAKE_KIND_TOOK_UNWANTED_TRICK: t(
    "You wanted no more tricks, and had a card that was sure to lose this one.",
  ),
  MISTAKE_KIND_RISKED_UNWANTED_TRICK: t(
    "You wanted no more tricks, and had a card that was less likely to win this one.",
  ),
  MISTAKE_KIND_KEPT_DANGEROUS_CARD: t(
    "You wanted no more tricks, and could safely have got rid of a stronger card.",
  ),
  MISTAKE_KIND_TRUMPS_WERE_ENOUGH: t(
    "Your top trumps were already sure to take all the tricks that you needed.",
  ),
  MISTAKE_KIND_NEEDED_EVERY_TRICK: t(
    "You needed every trick that was left, and your card could not win.",
  ),
  MISTAKE_KIND_PASSED_UP_TRICK: t(
    "You still needed a trick, and had a card that was likelier to win this one.",
  ),
  MISTAKE_KIND_THREW_STRONGER_CARD: t(
    "Neither card could win the trick, and you gave up the stronger one.",
  ),
  MISTAKE_KIND_TOOK_TRICK_EARLY: t(
    "You could afford to lose this trick, and had a card that was less likely to win it.",
  ),
  MISTAKE_KIND_DECLARED_TOO_WEAK: t("Your hand was too weak to choose trump."),
  MISTAKE_KIND_PASSED_GOOD_HAND: t("Your hand was strong enough to choose trump."),
  MISTAKE_KIND_CHOSE_WORSE_SUIT: t("Another suit made a better trump for your hand."),
  MISTAKE_KIND_KEPT_THE_SEVEN: t("You could have swapped the seven for a higher trump."),
  MISTAKE_KIND_RUNS_NOT_CALLED: t("You did not call your runs, so they could not score."),
  MISTAKE_KIND_BELLA_NOT_CALLED: t("You did not call bella, and lost its 20 points."),
  MISTAKE_KIND_WASTED_TOP_TRUMP: t(
    "No unseen trump could beat yours, and a lower one would have done here.",
  ),
  MISTAKE_KIND_OVERTOOK_PARTNER: t("Your partner was already winning the trick."),
  MISTAKE_KIND_GAVE_POINTS_AWAY: t(
    "The trick was lost, and you gave it more points than you had to.",
  ),
  MISTAKE_KIND_WITHHELD_POINTS: t(
    "The trick was sure to be your side's, and you could have put more points in it.",
  ),
  MISTAKE_KIND_MISSED_SURE_TRICK: t("You had a card that was sure to win the trick."),
  MISTAKE_KIND_LED_INTO_VOID: t("A rival was known to have none of that suit, and might trump it."),
  MISTAKE_KIND_LEFT_TRUMPS_OUT: t(
    "You held the top trump, and could have drawn the rivals' trumps with it.",
  ),
  MISTAKE_KIND_RISKED_POINTS: t(
    "An unseen card could still beat yours, and the other card risked fewer points.",
  ),
  MISTAKE_KIND_SPENT_TRUMP: t(
    "You led a trump that could be beaten, when you could have led a plain card.",
  ),
  MISTAKE_KIND_KEPT_LAST_OF_SUIT: t(
    "You had one card of another suit, and without it would not have had to follow that suit again.",
  ),
  MISTAKE_KIND_SPENT_STRONGER_CARD: t(
    "A lower card of the suit would have kept your stronger one for later.",
  ),
  MISTAKE_KIND_RESCUED_RIVAL: t(
    "A rival who wanted no more tricks was winning this one, and you overtook them.",
  ),
  MISTAKE_KIND_LEFT_TRICK_TO_RIVAL: t(
    "A rival was winning the trick, and you could have beaten their card.",
  ),
  MISTAKE_KIND_KEPT_TOP_CARD: t("You held the highest card left in a suit, and could have led it."),
};

/** @param {Api.ai.MistakeKind} kind */
export const reasonFor = (kind) =>
  REASONS[/** @type {keyof typeof REASONS} */ (kind)] ?? REASONS.MISTAKE_KIND_PLAYS_OUT_WORSE;
