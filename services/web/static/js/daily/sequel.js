/** What the end of a match says and offers, in the daily contest or a challenge. */

import { offerToKeep } from "../account/offer.js";
import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { meter } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { verdictOf } from "./challenges.js";
import { dailyPath, fetchDaily, playButton, progressOf } from "./days.js";
import { figures } from "./result.js";

/** @type {(label: string, primary: Node) => HTMLElement} */
const actions = (label, primary) => h("div.actions", primary, h("a.button", { href: "#/" }, label));

/**
 * @param {Api.game.MatchSetup} setup
 * @returns {Promise<import("../ui/dom.js").Child>}
 */
export async function sequelOf({ contest, rules }) {
  if (contest.kind === "CONTEST_KIND_CHALLENGE") {
    const { challenge } = await call("lobby.ChallengeService/GetChallenge", { code: contest.id });
    const href = `#/challenge/${challenge.code}`;
    return [
      h("p.fate", `${t("Challenge")}: ${verdictOf(challenge.tries[0])}`),
      actions(t("Home"), h("a.button.primary", { href }, t("See them side by side"))),
    ];
  }
  const daily = await fetchDaily(rules.game, contest.id);
  if (daily.entry.finished) {
    const href = `#/${dailyPath(rules.game, daily.day)}`;
    const onward = h("a.button.primary", { href }, t("Your result"));
    return [figures(daily), actions(t("Home"), onward), offerToKeep(daily.streak > 1)];
  }
  const next = daily.matches === daily.deals ? t("Next deal") : t("Next match");
  return [
    h("p.quiet", `${t("Daily contest")} · ${progressOf(daily)}`),
    meter(progressOf(daily), daily.entry.matchesEnded, daily.matches),
    actions(t("Finish later"), playButton(daily, next, "")),
  ];
}
