/** What the rankings show around a season's list: which season it is, and the way to the others. */

import { dateAndTime, t } from "../i18n.js";
import { button, iconButton, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameOf } from "../ui/person.js";
import { seasonName } from "./badges.js";

const DAY_MS = 24 * 3600 * 1000;

/** @typedef {(season: string) => unknown} Choose Is given "" for the present season. */

/**
 * @param {Api.ranking.GetLeaderboardResponse} page
 * @param {Api.ranking.PastSeason[]} past
 * @param {Choose} choose
 */
export function seasonBar(page, past, choose) {
  const ids = past.map(({ season }) => season.id);
  const earlier = ids.find((id) => id < page.season);
  const later = ids.findLast((id) => id > page.season) ?? "";
  const back = iconButton("back", t("Earlier season"), () => choose(String(earlier)));
  const on = iconButton("next", t("Later season"), () => choose(later));
  back.disabled = !earlier;
  on.disabled = !page.closed;
  const name = seasonName({ startsAt: page.periodStartsAt, endsAt: page.periodEndsAt });
  const words = h("div.grow", h("h2", { tabindex: -1 }, name), h("small", stateOf(page)));
  return h("header.season-bar", back, words, on);
}

/** @param {Api.ranking.GetLeaderboardResponse} page */
function stateOf({ closed, totalPlayers, periodEndsAt }) {
  if (closed) return t("Final list · {n} {n|player|players}", { n: totalPlayers });
  const days = Math.floor((Date.parse(periodEndsAt) - Date.now()) / DAY_MS);
  const left =
    days > 1
      ? t("{n} {n|day|days} left.", { n: days })
      : t("Ends: {time}.", { time: dateAndTime(periodEndsAt) });
  return `${left} ${t("Every rank at the close earns a badge.")}`;
}

/**
 * @param {Api.ranking.PastSeason[]} past
 * @param {string} shown
 * @param {Choose} choose
 */
export function pastSeasons(past, shown, choose) {
  const rows = past.map(({ season, champions }) => {
    const names = champions.flatMap(({ playerId }) => [", ", nameOf({ playerId })]).slice(1);
    const winner = names.length ? [`${t("Champion")}: `, names] : t("No champion");
    const words = [h("b", seasonName(season)), h("small", winner)];
    const props = { "aria-current": season.id === shown };
    return h(
      "li",
      button(words, () => choose(season.id), props),
    );
  });
  return rows.length > 0 && panel(t("Past seasons"), h("ul.past-seasons", rows));
}
