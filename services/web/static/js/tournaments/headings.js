/** A tournament in a few words, for lists and for its own screen. */

import { describeRules } from "../games/describing.js";
import { titleOf } from "../games/terms.js";
import { dateAndTime, t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @param {Api.lobby.TournamentHeading} heading */
export const tournamentName = ({ plan }) =>
  plan.name || t("{game} tournament", { game: titleOf(plan.rules) });

/** @param {Api.lobby.TournamentHeading} heading */
export const describeKind = ({ official, plan }) =>
  official ? t("Official") : plan.public ? t("Open to all") : t("By link only");

/** @param {Api.lobby.TournamentHeading} heading */
export function describeState({ state, round, plan, nextAt }) {
  const progress = { n: round, count: plan.rounds };
  switch (state) {
    case "TOURNAMENT_STATE_CHECK_IN":
      return t("Check-in is open");
    case "TOURNAMENT_STATE_PLAYING":
      return t("Round {n} of {count}", progress);
    case "TOURNAMENT_STATE_PAUSE":
      return t("After round {n} of {count}", progress);
    case "TOURNAMENT_STATE_FINISHED":
      return t("Finished {when}", { when: dateAndTime(nextAt) });
    case "TOURNAMENT_STATE_CANCELLED":
      return t("The tournament was cancelled");
    case "TOURNAMENT_STATE_CALLED_OFF":
      return t("Called off: too few came");
    default:
      return t("Starts {when}", { when: dateAndTime(nextAt) });
  }
}

/** @param {Api.lobby.TournamentHeading} heading */
export function tournamentRow(heading) {
  const { plan, code, entrants, official, state, nextAt } = heading;
  const when = state === "TOURNAMENT_STATE_CHECK_IN" && dateAndTime(nextAt);
  const facts = [describeState(heading), when, official && describeKind(heading)];
  return h(
    "li",
    h(
      "a.row",
      { href: `#/tournament/${code}` },
      h("span.tile", { "data-game": plan.rules.game }, icon("trophy")),
      h(
        "div.grow",
        h("bdi.name", tournamentName(heading)),
        h("small", facts.filter(Boolean).join(" · ")),
        h("small", `${titleOf(plan.rules)} · ${describeRules(plan.rules)}`),
      ),
      h("span.chip", icon("people"), entrants),
    ),
  );
}
