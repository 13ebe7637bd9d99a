/** The profile's part of the coach: accuracy from match to match, and what costs most. */

import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { titleOf } from "../games/terms.js";
import { dateAndTime, t } from "../i18n.js";
import { tenths } from "../table/advice.js";
import { button, meter, panel } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";
import { loadStyles } from "../ui/styles.js";
import { reasonFor } from "./reasons.js";
import { watchReview } from "./watching.js";

await loadStyles("coach");

const BARS = 10;
const KINDS = 3;
const REVIEWED_AT_A_PRESS = 3;

/**
 * It fills itself, and stays empty until the player has finished a match.
 * @param {AbortSignal} left
 */
export function progressPanel(left) {
  const element = h("div.coaching");
  const load = () =>
    loadInto(element, async () => {
      const answer = await call("ai.AdviceService/GetProgress").catch(ignoring("SERVICE_OFF"));
      const games = answer?.games.map((game) => gameProgress(game, load, left)) ?? [];
      return games.length > 0 && panel(t("Your play"), h("div.columns", games));
    });
  load();
  return element;
}

/**
 * @param {Api.ai.GameProgress} progress
 * @param {() => Promise<void>} reload
 * @param {AbortSignal} left
 */
function gameProgress(progress, reload, left) {
  const { matches, kinds, unreviewedMatchIds } = progress;
  const waiting = unreviewedMatchIds.slice(0, REVIEWED_AT_A_PRESS);
  const work = h("div");
  async function review() {
    const bar = meter(t("Reviewing…"), 0, waiting.length);
    fill(work, bar);
    try {
      for (const [index, matchId] of waiting.entries()) {
        await watchReview(matchId, (share) => (bar.value = index + share), left);
      }
    } finally {
      if (!left.aborted) await reload();
    }
  }
  const mean = matches.reduce((sum, { accuracy }) => sum + accuracy, 0) / matches.length;
  // That some moves simply did worse is nothing to learn from.
  const telling = kinds.filter(({ kind }) => kind !== "MISTAKE_KIND_PLAYS_OUT_WORSE");
  const costs = telling.slice(0, KINDS).map(({ kind, count, lost }) => {
    const cost = t("{n} {n|time|times}, {lost} points", { n: count, lost: tenths(lost) });
    return h("li", reasonFor(kind), h("small.quiet", cost));
  });
  return h(
    "div.stack",
    h("h3", titleOf(progress)),
    matches.length
      ? [h("p", t("Average accuracy: {n}%", { n: Math.round(mean) })), trend(matches.slice(-BARS))]
      : h("p.quiet", t("Review your matches to see your accuracy and what costs you most.")),
    costs.length > 0 && [h("p.quiet", t("What costs you most")), h("ol.costs", costs)],
    waiting.length > 0 &&
      button(t("Review {n} more {n|match|matches}", { n: waiting.length }), review),
    work,
  );
}

/** @param {Api.ai.MatchAccuracy[]} matches The earliest first. */
function trend(matches) {
  const bars = matches.map(({ matchId, endedAt, accuracy }) => {
    const percent = Math.round(accuracy);
    const label = `${dateAndTime(endedAt)}: ${percent}%`;
    const props = { href: `#/replay/${matchId}`, title: label, "aria-label": label };
    return h("li", h("a", props, h("small", percent), h("span", { "--share": accuracy / 100 })));
  });
  return h("ol.trend", { "aria-label": t("Accuracy") }, bars);
}
