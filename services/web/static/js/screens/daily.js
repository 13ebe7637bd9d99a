import { ignoring } from "../api/transport.js";
import { challengesPanel } from "../daily/challenges.js";
import {
  canPlay,
  dailyPath,
  dayInWords,
  fetchDaily,
  percent,
  placeOf,
  playButton,
  progressOf,
  slugOf,
  streakOf,
} from "../daily/days.js";
import { dealsPanel } from "../daily/deals.js";
import { listsPanel } from "../daily/lists.js";
import { proofPanel } from "../daily/proof.js";
import { figures, sharing } from "../daily/result.js";
import { gameChoices, games } from "../games/terms.js";
import { dateAndTime, t } from "../i18n.js";
import { currentRoute, go, repeatUntil, showAgain } from "../router.js";
import { choice, meter } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

const LOOK_AGAIN_MS = 30_000;

/** @type {import("../router.js").Screen} */
export async function daily(slug, left) {
  const { game } = games().find((each) => slugOf(each.game) === slug) ?? games()[0];
  const [day] = currentRoute().rest;
  const page = await fetchDaily(game, day);
  followMidnight(page, left);
  const chooser = choice(t("Game"), gameChoices(), game, (other) => go(dailyPath(other)));
  return h(
    "div.page.narrow.daily",
    h("h1", t("Daily contest")),
    h("div.filters", chooser),
    h("section.panel", dayBar(page), ownPart(page)),
    page.entry?.place > 0 && dealsPanel(page),
    listsPanel(page),
    proofPanel(page),
    challengesPanel(),
  );
}

/**
 * A page that is left open moves on when its day does.
 * @param {Api.lobby.Daily} page
 * @param {AbortSignal} left
 */
function followMidnight({ rules, day, state, endsAt }, left) {
  if (state === "STATE_CLOSED") return;
  repeatUntil(left, LOOK_AGAIN_MS, async () => {
    if (document.hidden || Date.now() < Date.parse(endsAt)) return;
    const now = await fetchDaily(rules.game, day).catch(ignoring());
    if (now && now.state !== state && !left.aborted) showAgain();
  });
}

/** @param {Api.lobby.Daily} page */
function dayBar({ rules, day, previousDay, nextDay, state, endsAt, closesAt }) {
  /** @type {(to: string, picture: "back" | "next", label: string) => HTMLElement} */
  const step = (to, picture, label) => {
    const props = { href: `#/${dailyPath(rules.game, to)}`, "aria-label": label, title: label };
    return to ? h("a.button.round", props, icon(picture)) : h("span");
  };
  const states = /** @type {Record<string, string>} */ ({
    STATE_OPEN: t("Open until {time}", { time: dateAndTime(endsAt) }),
    STATE_CLOSING: t("Closing: those who have begun may finish until {time}", {
      time: dateAndTime(closesAt),
    }),
  });
  return h(
    "div.day-bar",
    step(previousDay, "back", t("The day before")),
    h("h2", dayInWords(day)),
    step(nextDay, "next", t("The day after")),
    h("small", states[state] ?? t("Closed")),
  );
}

/** @param {Api.lobby.Daily} page */
function ownPart(page) {
  const { entry, deals, matches, state, streak, longestStreak, lastRecord: last, rules } = page;
  const scoring = t(
    "Each deal is scored against the expert and everyone else who held the same cards: 50% is level with them.",
  );
  const lastResult =
    last &&
    state === "STATE_OPEN" &&
    h(
      "a",
      { href: `#/${dailyPath(rules.game, last.day)}` },
      `${dayInWords(last.day)}: ${percent(last.score)} · ${placeOf(last.place, last.field)}`,
    );
  if (entry?.finished) {
    const moving = state !== "STATE_CLOSED" && t("Your score may move as more people play them.");
    const record = longestStreak > streak && t("Your longest streak: {n}.", { n: longestStreak });
    const note = h("p.quiet", [scoring, moving, record].filter(Boolean).join(" "));
    return [figures(page), entry.place > 0 && [note, sharing(page)], lastResult];
  }
  if (!canPlay(page)) return h("p.quiet", t("You did not play on this day."));
  const pitch = t(
    "{n} {n|deal|deals} against the expert bots, in about ten minutes. You have one try, and can pause whenever you like.",
    { n: deals },
  );
  return [
    entry
      ? [h("p", progressOf(page)), meter(progressOf(page), entry.matchesEnded, matches)]
      : h("p", pitch),
    h("p.quiet", scoring),
    streak > 0 && h("p.streak", icon("flame"), streakOf(streak)),
    playButton(page, entry ? t("Continue") : t("Play"), "big"),
    lastResult,
  ];
}
