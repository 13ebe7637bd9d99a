/** What an ended match changed for the player, and why it was not more. */

import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { achievementBadge, levelMeter, rankNeeds, ratingChange } from "./career.js";
import { h } from "./dom.js";
import { loadInto } from "./failure.js";

/** @type {Record<string, string>} */
const REASONS = {
  UNRATED_NOT_MATCHMADE: t("Only ranked matches change your rating."),
  UNRATED_HOUSE_RULES: t("Unrated: house rules were in play."),
  UNRATED_NO_HUMAN_OPPONENT: t("Only bots played against you, so your rating stays."),
  UNRATED_ABANDONED: t("Unrated: everyone left."),
  UNRATED_ABORTED: t("Unrated: an operator stopped the match."),
  UNRATED_VOIDED: t("An operator voided this match, so all that it gave or cost is undone."),
  UNRATED_CONTEST: t("Unrated: the deals were set beforehand."),
  UNRATED_STAGED: t("Unrated: an operator chose the deals."),
  UNRATED_CALLED_OFF: t("Unrated: the match was called off, because someone never joined."),
  UNRATED_NEWER_RELEASE: t("Unrated: the match was played under newer rules."),
  VOID_REASON_UNFAIR_PLAY: t("The reason was unfair play."),
  VOID_REASON_SERVER_FAULT: t("The reason was a fault of the server."),
  RATING_LIMIT_NEW_OPPONENTS: t(
    "You have gained most of what new players can give. Wins over established players still pay.",
  ),
  RATING_LIMIT_SAME_OPPONENT: t(
    "You have gained most of what one opponent can give. Wins over others still pay.",
  ),
  RATING_LIMIT_RUN_OF_WINS: t(
    "A long run of wins over one opponent stops paying. Wins over others still pay.",
  ),
  EXPERIENCE_LIMIT_BOTS: t(
    "You have reached the daily limit of XP against bots. It starts again at midnight UTC.",
  ),
  EXPERIENCE_LIMIT_OPPONENTS_AWAY: t(
    "Your opponents hardly played, so the daily limit of XP against bots applies. It starts again at midnight UTC.",
  ),
  EXPERIENCE_LIMIT_LEFT: t("A match that you leave earns no XP."),
  EXPERIENCE_LIMIT_SAT_OUT: t("Most of your moves were made for you, so this match earns no XP."),
};

/**
 * An element that fills itself once the result is counted.
 * @param {string} matchId
 * @param {(report: Api.ranking.MatchReport) => import("./dom.js").Leaf} [extra] Shown last.
 */
export function matchReport(matchId, extra) {
  const element = h("div.gains.stack", { "aria-live": "polite" });
  loadInto(element, async () => {
    const asked = call("ranking.RankingService/GetMatchReport", { matchId });
    const answer = await asked.catch(ignoring("SERVICE_OFF"));
    return answer && [...describe(answer.report), extra?.(answer.report)];
  });
  return element;
}

/** @param {Api.ranking.MatchReport} report */
function describe(report) {
  const { rating, needs, level, achievements } = report;
  /** @param {string} reason */
  const why = (reason) => reason in REASONS && h("small", REASONS[reason]);
  return [
    rating && h("p.gain", t("Rating"), ratingChange(rating)),
    why(report.ratingLimit),
    needs && h("small", rankNeeds(needs)),
    level && levelMeter(level, t("+{n} XP", { n: report.experienceGained })),
    why(report.experienceLimit),
    report.levelGained && h("p.up", t("You reach level {n}!", { n: level.number })),
    achievements.length > 0 && h("ul.badges", achievements.map(achievementBadge)),
    why(report.unrated),
    why(report.voidReason),
  ];
}
