/** Seasons' names and badges, as the rankings, the profile and the news show them. */

import { hasPartners } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { locale, t } from "../i18n.js";
import { panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loadStyles } from "../ui/styles.js";

await loadStyles("seasons");

const RANKED = /** @type {const} */ (["shield", t("Ranked player")]);
/** @type {Partial<Record<Api.ranking.Badge, readonly [import("../ui/icons.js").IconName, string]>>} */
const BADGES = {
  BADGE_CHAMPION: ["crown", t("Season champion")],
  BADGE_SECOND: ["trophy", t("Second place")],
  BADGE_THIRD: ["trophy", t("Third place")],
  BADGE_TOP_TENTH: ["star", t("Top 10%")],
};
const MONTH = new Intl.DateTimeFormat(locale, { month: "long", timeZone: "UTC" });

/**
 * As in "October – December 2026".
 * @param {Pick<Api.ranking.Season, "startsAt" | "endsAt">} season
 */
export function seasonName({ startsAt, endsAt }) {
  const months = [Date.parse(startsAt), Date.parse(endsAt) - 1].map(MONTH.format).join(" – ");
  return `${months} ${new Date(startsAt).getUTCFullYear()}`.replace(/^./, (first) =>
    first.toUpperCase(),
  );
}

/** @param {Api.ranking.Badge} badge */
export const badgeName = (badge) => (BADGES[badge] ?? RANKED)[1];

/** @param {Api.ranking.Ladder} ladder */
export const inPairs = (ladder) => hasPartners(/** @type {Api.game.Rules} */ (ladder));

/**
 * Each leads to its holder's part of the final list, or for someone else's, to the top.
 * @param {Api.ranking.SeasonFinish[]} finishes Those that have a rank.
 * @param {boolean} own
 */
export function badgeList(finishes, own) {
  const badges = finishes.map(({ season, ladder, badge, rank, rankedPlayers, rating }) => {
    const view = own && rank > 10 ? "VIEW_AROUND_ME" : "VIEW_TOP";
    const href = `#/rankings/${[ladder.game, ladder.seats, "PERIOD_SEASON", view, season.id].join("-")}`;
    const table = inPairs(ladder)
      ? t("2 against 2")
      : t("{n} {n|player|players}", { n: ladder.seats });
    const words = h(
      "div.grow",
      h("b", badgeName(badge)),
      h("small", seasonName(season)),
      h("small", `${titleOf(ladder)} · ${table}`),
      h("small", t("Place {rank} of {n} · Rating {rating}", { rank, n: rankedPlayers, rating })),
    );
    const medal = h("span.medal", { "data-badge": badge }, icon((BADGES[badge] ?? RANKED)[0]));
    return h("li", h("a.badge.season-badge", { href }, medal, words));
  });
  return h("ul.badges", badges);
}

/**
 * Nothing for someone who has none.
 * @param {Api.ranking.SeasonFinish[]} finishes
 * @param {boolean} own
 */
export function badgePanel(finishes, own) {
  const earned = finishes.filter(({ badge }) => badge !== "BADGE_UNSPECIFIED");
  return earned.length > 0 && panel(t("Season badges"), badgeList(earned, own));
}
