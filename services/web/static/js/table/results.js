/** The end of a match: the places, and what the viewer gained. */

import { offerToKeep } from "../account/offer.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { inTournament } from "../lobby/costs.js";
import { challengeButton, isDuplicate, sequel } from "../lobby/duplicate.js";
import { isGuided } from "../lobby/guided.js";
import { rulesFor } from "../lobby/options.js";
import { rematchNews } from "../lobby/rematch-news.js";
import { playSolo, rematch } from "../lobby/seats.js";
import { button } from "../ui/controls.js";
import { h, range } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { matchReport } from "../ui/match-report.js";
import { mayMove } from "../ui/motion.js";
import { describeEnding, describeFate, describeUpset, describeVoid, standings } from "./verdict.js";

/** @param {Api.table.View} view */
export function results(view) {
  const { table, result, totals } = view;
  const { setup, seat } = table;
  const isCutShort = result.reason === "END_REASON_TIME_LIMIT" && result.places.length > 0;
  const upset = isCutShort ? describeEnding(result) : describeUpset(view);
  const played = seat !== undefined;
  const won = played && result.places[seat] === 1;
  const ownFate = played && describeFate(result.outcomes[seat]);
  const isCalledOff = result.reason === "END_REASON_NOT_JOINED";
  const farewell = ownFate && result.places.length ? t("You left, and so lost") : t("Good game");
  const title = won ? t("You win!") : (!result.places.length && describeEnding(result)) || farewell;
  const replayable = played || ["MODE_PUBLIC", "MODE_MATCHMADE"].includes(setup.mode);
  const onward =
    isCalledOff && !ownFate
      ? h("a.button.primary", { href: "#/queue" }, t("Back to the queue"))
      : again(setup);
  const emblem = h("div.emblem", { class: won && "won" }, icon(won ? "trophy" : "cards"));
  const heading = h("h2", title);
  /** @param {Api.ranking.MatchReport} report */
  function counted({ unrated, voidReason, levelGained }) {
    const voiding = describeVoid({ voided: unrated === "UNRATED_VOIDED", voidReason });
    if (voiding) {
      emblem.replaceWith(h("div.emblem", icon("cards")));
      heading.textContent = voiding;
    }
    return offerToKeep(levelGained && !won);
  }
  /** @returns {import("../ui/dom.js").Child} */
  const waysOnAndNews = () => [
    h(
      "div.actions",
      played && (inTournament(setup) ? toStandings(setup.contest) : onward),
      replayable && h("a.button", { href: `#/replay/${setup.matchId}` }, t("Replay")),
      h("a.button", { href: "#/" }, t("Home")),
      played && challengeButton(setup, result),
    ),
    // These fill in later, when a finger may be on its way to a button.
    rematchNews(setup),
    isGuided(setup)
      ? h("p.quiet", t("That was a lesson, so it earns no rating or experience."))
      : [played && matchReport(setup.matchId, counted), offerToKeep(won)],
  ];
  playSound(won ? "win" : "good");
  return h(
    "div.banner.results",
    won && mayMove() && confetti(),
    h(
      "section.stack",
      { tabindex: -1, "aria-label": title },
      emblem,
      heading,
      upset && h("p.fate", upset),
      standings(setup, result, totals, seat),
      isDuplicate(setup) ? sequel(setup) : waysOnAndNews(),
    ),
  );
}

/** @param {Api.game.MatchSetup} setup */
function again(setup) {
  const playForReal = () => playSolo(rulesFor(setup.rules.game), "BOT_LEVEL_EASY");
  return isGuided(setup)
    ? button(t("Play a real match"), playForReal, { class: "primary" })
    : button(t("Rematch"), () => rematch(setup), { class: "primary" });
}

/** @param {Api.game.Contest} contest */
const toStandings = ({ id }) =>
  h("a.button.primary", { href: `#/tournament/${id}` }, t("Standings"));

function confetti() {
  const scrap = () =>
    h("i", { "--x": Math.random(), "--delay": Math.random(), "--hue": Math.random() });
  return h("div.confetti", range(60).map(scrap));
}
