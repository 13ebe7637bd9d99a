/** Today's contests and the latest challenges, on the home screen. */

import { games, titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { challengeRows } from "./challenges.js";
import {
  canPlay,
  dailyPath,
  dayInWords,
  fetchDaily,
  percent,
  placeOf,
  playButton,
  progressOf,
  streakOf,
} from "./days.js";

const CHALLENGES_SHOWN = 2;

/** @param {Api.lobby.Daily} daily */
function stateOf(daily) {
  const { entry, field, deals, lastRecord: last } = daily;
  if (entry?.place) return `${percent(entry.score)} · ${placeOf(entry.place, field)}`;
  if (entry) return progressOf(daily);
  return last
    ? `${dayInWords(last.day)}: ${percent(last.score)} · ${placeOf(last.place, last.field)}`
    : t("{n} {n|deal|deals}, one try", { n: deals });
}

/** @param {Api.game.GameTerms} terms */
async function dailyRow({ game }) {
  const daily = await fetchDaily(game);
  const href = `#/${dailyPath(game)}`;
  const streak = daily.streak > 0 && h("small.streak", icon("flame"), streakOf(daily.streak));
  const name = `${t("Daily contest")}: ${titleOf(daily.rules)}`;
  const label = daily.entry ? t("Your result") : t("Take part");
  return h(
    "li.row",
    h("span.tile", { "data-game": game }, icon("star")),
    h("div.grow", h("a", { href }, titleOf(daily.rules)), h("small", stateOf(daily)), streak),
    daily.entry && canPlay(daily)
      ? playButton(daily, t("Play on"), "small")
      : h("a.button.small", { href, "aria-label": `${label}. ${name}` }, label),
  );
}

export async function todaysRows() {
  const [challenges, ...days] = await Promise.all([challengeRows(), ...games().map(dailyRow)]);
  return h("ul.rows.todays", days, challenges.slice(0, CHALLENGES_SHOWN));
}
