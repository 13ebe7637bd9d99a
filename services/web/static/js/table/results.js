/** The end of a match: the places, and what the viewer gained. */

import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { playSound } from "../audio/effects.js";
import { figure, t } from "../i18n.js";
import { rematch } from "../lobby/seats.js";
import { achievementBadge, levelMeter, ratingChange } from "../ui/career.js";
import { button } from "../ui/controls.js";
import { fill, h, range } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { mayMove } from "../ui/motion.js";
import { sidesOf } from "./seating.js";
import { sideFaces, sideNames } from "./summary.js";

/** @type {Record<string, string>} */
const UNRATED = {
  UNRATED_NOT_MATCHMADE: t("Only ranked matches change your rating."),
  UNRATED_NO_HUMAN_OPPONENT: t("Only bots played against you, so your rating stays."),
};

/** @param {Api.table.View} view */
export function results({ table: { setup, seat }, result, totals }) {
  const { places, ending } = result;
  const won = seat !== undefined && places[seat] === 1;
  const sides = sidesOf(setup.rules).sort(
    ([a], [b]) => places[a] - places[b] || totals[b] - totals[a],
  );
  const rows = sides.map((side) =>
    h(
      "li.row",
      { class: side.some((each) => each === seat) && "mine" },
      h("span.place", { "data-place": places[side[0]] }, places[side[0]]),
      sideFaces(setup, side),
      h("div.grow", sideNames(setup, side)),
      h("b.change", figure(totals[side[0]])),
    ),
  );
  const farewell = ending === "ENDING_FINISHED" ? t("Good game") : t("The match was stopped");
  const title = won ? t("You win!") : farewell;
  const played = seat !== undefined;
  const replayable = played || ["MODE_PUBLIC", "MODE_MATCHMADE"].includes(setup.mode);
  playSound(won ? "win" : "good");
  return h(
    "div.banner.results",
    won && mayMove() && confetti(),
    h(
      "section.stack",
      { tabindex: -1, "aria-label": title },
      h("div.emblem", { class: won && "won" }, icon(won ? "trophy" : "cards")),
      h("h2", title),
      h("ol.rows", rows),
      played && gains(setup.matchId),
      h(
        "div.actions",
        played && button(t("Rematch"), () => rematch(setup), { class: "primary" }),
        replayable && h("a.button", { href: `#/replay/${setup.matchId}` }, t("Replay")),
        h("a.button", { href: "#/" }, t("Home")),
      ),
    ),
  );
}

/** @param {string} matchId */
function gains(matchId) {
  const element = h("div.gains.stack", { "aria-live": "polite" });
  call("ranking.RankingService/GetMatchReport", { matchId }).then(
    ({ report }) => fill(element, describeGains(report)),
    ignoring(),
  );
  return element;
}

/** @param {Api.ranking.MatchReport} report */
function describeGains({ rating, unrated, experienceGained, level, levelGained, achievements }) {
  return [
    rating && h("p.gain", t("Rating"), ratingChange(rating)),
    level && levelMeter(level, t("+{n} XP", { n: experienceGained })),
    levelGained && h("p.up", t("You reach level {n}!", { n: level.number })),
    achievements.length > 0 && h("ul.badges", achievements.map(achievementBadge)),
    unrated in UNRATED && h("small", UNRATED[unrated]),
  ];
}

function confetti() {
  const scrap = () =>
    h("i", { "--x": Math.random(), "--delay": Math.random(), "--hue": Math.random() });
  return h("div.confetti", range(60).map(scrap));
}
