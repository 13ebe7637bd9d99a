/** The daily contest's addresses and words, and the way to its table. */

import { call } from "../api/calls.js";
import { locale, t } from "../i18n.js";
import { remember, soloSettings } from "../lobby/seats.js";
import { go, showAgain } from "../router.js";
import { Saved } from "../store.js";
import { button } from "../ui/controls.js";
import { loadStyles } from "../ui/styles.js";

/** @import { Refusal } from "../api/transport.js" */

await loadStyles("daily");

const COMMITMENTS_KEPT = 60;
const DAY_MS = 86_400_000;

/** Fingerprints by game and day, as this browser first saw them while their days were to come. */
const witnessed = new Saved("daily", /** @type {[string, string][]} */ ([]));

/** @param {Api.game.Game} game */
export const slugOf = (game) => game.split("_").slice(1).join("-").toLowerCase();

/** @type {(game: Api.game.Game, day?: string) => string} */
export const dailyPath = (game, day) => ["daily", slugOf(game), day].filter(Boolean).join("/");

/** @type {(day: string, count: number) => string} */
export const daysAfter = (day, count) =>
  new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

/** @param {string} day */
export const dayInWords = (day) =>
  new Date(day).toLocaleDateString(locale, { day: "numeric", month: "long", timeZone: "UTC" });

/** @param {number} score */
export const inTenths = (score) => score.toLocaleString(locale, { minimumFractionDigits: 1 });

/** @param {number} score */
export const percent = (score) => `${inTenths(score)}%`;

/** @type {(place: number, field: number) => string} */
export const placeOf = (place, field) =>
  t("{place} of {field}", {
    place: place.toLocaleString(locale),
    field: field.toLocaleString(locale),
  });

/** @param {number} n */
export const streakOf = (n) => t("{n} {n|day|days} in a row", { n });

/** @param {Api.lobby.Daily} daily */
export function progressOf({ entry, matches, deals }) {
  const done = { n: entry.matchesEnded, count: matches };
  return matches === deals
    ? t("Deals played: {n} of {count}", done)
    : t("Matches played: {n} of {count}", done);
}

/** @type {(game: Api.game.Game, day: string) => string | undefined} */
export const witnessedCommitment = (game, day) =>
  new Map(witnessed.value).get(dailyPath(game, day));

/**
 * @param {Api.game.Game} game
 * @param {string} [day]
 */
export async function fetchDaily(game, day) {
  const { daily } = await call("lobby.DailyService/GetDaily", { game, day });
  if (daily.state === "STATE_OPEN") {
    const seen = new Map(witnessed.value);
    for (const [ahead, commitment] of [daily.commitment, daily.nextCommitment].entries()) {
      const key = dailyPath(game, daysAfter(daily.day, ahead));
      if (!seen.has(key)) witnessed.set([...seen.set(key, commitment)].slice(-COMMITMENTS_KEPT));
    }
  }
  return daily;
}

/** @param {Api.lobby.Daily} daily */
export const canPlay = ({ entry, state }) => (entry ? !entry.finished : state === "STATE_OPEN");

/**
 * @param {Api.lobby.Daily} daily
 * @param {string} label
 * @param {string} classes
 */
export function playButton({ rules: { game }, day }, label, classes) {
  async function play() {
    const request = { game, day, settings: soloSettings() };
    try {
      go(remember((await call("lobby.DailyService/PlayDaily", request)).assignment));
    } catch (refusal) {
      // Another tab has finished it, or midnight has passed.
      if (/DAILY_/.test(/** @type {Refusal} */ (refusal).reason)) showDay(game, day);
      throw refusal;
    }
  }
  return button(label, play, { class: `primary ${classes}` });
}

/** @type {(game: Api.game.Game, day: string) => void} */
function showDay(game, day) {
  if (location.hash === `#/${dailyPath(game, day)}`) showAgain();
  else go(dailyPath(game, day));
}
