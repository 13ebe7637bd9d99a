/** Matches on cards that others play too. What they need beyond this loads when it is wanted. */

import { t } from "../i18n.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";

/** @param {Api.game.MatchSetup} setup */
export const isDaily = ({ contest }) => contest?.kind === "CONTEST_KIND_DAILY";

/** @param {Api.game.MatchSetup} setup */
export const isDuplicate = (setup) =>
  isDaily(setup) || setup.contest?.kind === "CONTEST_KIND_CHALLENGE";

/** @param {Api.game.MatchSetup} setup */
export function sequel(setup) {
  const element = h("div.stack");
  loadInto(element, async () => (await import("../daily/sequel.js")).sequelOf(setup));
  return element;
}

/**
 * For one's own match, whose cards are open. Nothing if it cannot be a challenge.
 * @param {Api.game.MatchSetup} setup
 * @param {{ending: Api.game.Ending}} result
 */
export function challengeButton(setup, { ending }) {
  const { matchId, mode, contest, stagedDeals, settings } = setup;
  const isAlone = contest ? isDuplicate(setup) : mode === "MODE_SOLO";
  const isFit =
    isAlone && ending === "ENDING_FINISHED" && !stagedDeals && !settings.allowSpectators;
  const send = async () => (await import("../daily/challenges.js")).sendChallenge(matchId);
  return isFit && button(t("Challenge a friend"), send);
}
