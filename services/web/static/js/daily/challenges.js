/** Sending a challenge, and the list of one's own. */

import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { nameOf } from "../ui/person.js";
import { linkToShare } from "../ui/sharing.js";

/** @param {Api.lobby.Challenge} challenge */
export const challengeLink = ({ code }) => [
  h(
    "p.quiet",
    t(
      "Whoever opens this link plays the same cards from your seat, whenever they like. Then you both see the two matches side by side.",
    ),
  ),
  linkToShare(`challenge/${code}`, t("Link to the challenge")),
];

/** @param {string} matchId */
export async function sendChallenge(matchId) {
  const { challenge } = await call("lobby.ChallengeService/CreateChallenge", { matchId });
  const results = h("a.button", { href: `#/challenge/${challenge.code}` }, t("See who has played"));
  openDialog(t("Challenge a friend"), challengeLink(challenge), results);
}

/**
 * As the viewer would put it.
 * @param {Api.lobby.ChallengeTry} tried
 */
export function verdictOf({ playerId, summary, verdict }) {
  if (!summary) return t("In progress");
  if (summary.ending !== "ENDING_FINISHED") return t("Left unfinished");
  const own = playerId === myId() ? verdict : -verdict;
  return [t("You did worse"), t("A dead heat"), t("You did better")][own + 1];
}

/** @param {Api.lobby.Challenge} challenge */
function challengeRow({ code, senderId, setup, tries: [latest, ...earlier] }) {
  const other = senderId === myId() ? latest?.playerId : senderId;
  const more = earlier.length > 0 && ` · ${t("and {n} more", { n: earlier.length })}`;
  const state = latest
    ? [nameOf({ playerId: other }), `: ${verdictOf(latest)}`, more]
    : t("Nobody has played it yet.");
  return h(
    "li",
    h(
      "a.row",
      { href: `#/challenge/${code}` },
      h("span.tile", { "data-game": setup.rules.game }, icon("people")),
      h("div.grow", h("b", `${t("Challenge")} · ${titleOf(setup.rules)}`), h("small", state)),
      icon("next"),
    ),
  );
}

/** Nothing if the lobby does not say. */
export async function challengeRows() {
  const answer = await call("lobby.ChallengeService/ListChallenges").catch(ignoring());
  return answer?.challenges.map(challengeRow) ?? [];
}

/** It stays hidden while there are none. */
export function challengesPanel() {
  const list = h("ul.rows");
  const element = panel(t("Challenges"), list);
  element.hidden = true;
  challengeRows().then((rows) => {
    list.append(...rows);
    element.hidden = !rows.length;
  });
  return element;
}
