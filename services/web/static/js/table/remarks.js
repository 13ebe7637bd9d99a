/** What the table finds surprising, in sentences. */

import { t } from "../i18n.js";
import { nameText } from "../ui/person.js";

/** @type {Record<string, (values: Record<string, string | number>) => string>} */
const SENTENCES = {
  VOID: () => t("Everyone passed twice, so the deal is void and the next player deals."),
  SECOND_VOID: () => t("That is two in a row, so the next dealer may not pass twice."),
  DEBERC: (is) => t("{who}: seven trumps in a row, which win the match at once.", is),
  RUN_LOST_ON_KIND: (is) => t("{who}: the tierce does not count, as a poltinnik beats it.", is),
  RUN_LOST_ON_RANK: (is) => t("{who}: the run does not count, as another has a higher card.", is),
  RUN_LOST_TO_TRUMP: (is) => t("{who}: the run does not count, as an equal one is in trumps.", is),
  RUN_LOST_ON_TURN: (is) => t("{who}: the run does not count, as an equal one came first.", is),
  RUNS_WITHOUT_TRICK: (is) => t("{who}: runs for {points} do not count without a trick.", is),
  BIDE: (is) =>
    t(
      "{who}: a bide. Whoever chooses trump must make the most, and {points} is less than {against}, so those points go to the best rival.",
      is,
    ),
  BIDE_SHARED: () => t("The best rivals tie, so they split them."),
  BIDE_PENALTY: (is) => t("{who}: that is bide no. {bides}, which costs {points}.", is),
  HANGING_BIDE: (is) =>
    t(
      "{who}: a hanging bide. Choosing trump and only tying puts their {points} in the pot, for the best side of the next deal.",
      is,
    ),
  TAKES_ALL: (is) => t("{who}: at this table, choosing trump and making the most takes all.", is),
  SKI: (is) => t("{who}: a ski, for taking no trick.", is),
  POT_WON: (is) => t("{who}: the most points in this deal win the pot of {points}.", is),
  POT_STAYS: (is) => t("Nobody made the most alone, so the pot of {points} stays.", is),
  POT_LOST: (is) => t("The match is over, so nobody gets the pot of {points}.", is),
  LEAD_SHARED: (is) => t("The lead is shared at {points}, so play goes on.", is),
};

/**
 * @param {{remarks: Api.game.Remark[]} | undefined} holder
 * @param {Api.game.MatchSetup} setup
 */
export function remarksOn(holder, setup) {
  return (holder?.remarks ?? []).flatMap(({ kind, seats, ...figures }) => {
    const who = seats.map((seat) => nameText(setup.seats[seat], seat)).join(" + ");
    return SENTENCES[String(kind).replace("REMARK_KIND_", "")]?.({ who, ...figures }) ?? [];
  });
}
