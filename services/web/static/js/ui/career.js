/** Levels, ratings and achievements, as the results and the profile show them. */

import { signed, t } from "../i18n.js";
import { meter } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @type {Record<string, [import("./icons.js").IconName, string, string]>} */
const ACHIEVEMENTS = {
  first_match: ["cards", t("Take a Seat"), t("Finish a match.")],
  regular: ["clock", t("Regular"), t("Finish 100 matches.")],
  first_win: ["star", t("First Win"), t("Win a match.")],
  champion: ["trophy", t("Champion"), t("Win 50 matches.")],
  hot_streak: ["flame", t("Hot Streak"), t("Win five matches in a row.")],
  contender: ["people", t("Contender"), t("Finish ten rated matches.")],
  giant_killer: ["shield", t("Giant Killer"), t("Win against an expert bot.")],
  true_to_your_word: ["check", t("True to Your Word"), t("Meet 100 bids.")],
  flawless: ["star", t("Flawless"), t("Meet every bid of a full match.")],
  ghost: ["smile", t("Ghost"), t("Meet a bid of 0 with seven or eight cards.")],
  high_roller: ["flame", t("High Roller"), t("Meet a bid of five or more.")],
  slam: ["cards", t("Slam"), t("Bid and take every trick with four or more cards.")],
  photo_finish: ["last", t("Photo Finish"), t("Win after trailing into the last deal.")],
  declarer: ["chat", t("Declarer"), t("Win 25 deals after choosing trump.")],
  spoiler: ["pencil", t("Spoiler"), t("Hand another side ten bides.")],
  royal_couple: ["crown", t("Royal Couple"), t("Call bella ten times.")],
  poltinnik: ["cards", t("Poltinnik"), t("Score 50 or more for runs in one deal.")],
  ski_instructor: ["skis", t("Ski Instructor"), t("Take every trick of a deal.")],
  egg_thief: ["eggs", t("Egg Thief"), t("Win the pot after a hanging bide.")],
  clean_sheet: ["sheet", t("Clean Sheet"), t("Win to 501 or 1001 with no bide or ski.")],
  comeback: ["undo", t("Comeback"), t("Win after trailing by 200 or more.")],
  big_game: ["trophy", t("Big Game"), t("Win a match to 1001.")],
  deberc: ["crown", t("Deberc!"), t("Win with seven trumps in a row.")],
};

/** @param {Api.ranking.Achievement} achievement */
export function achievementBadge({ id, title, description, progress, goal, earnedAt }) {
  const [picture, name, how] = ACHIEVEMENTS[id] ?? ["star", title, description];
  return h(
    "li.badge",
    { class: earnedAt && "earned" },
    h(
      "span.medal",
      { role: "img", title: earnedAt ? t("Earned") : t("Not earned yet") },
      icon(picture),
    ),
    h(
      "div.grow",
      h("b", name),
      h("small", how),
      !earnedAt && goal > 1 && meter(name, progress, goal),
    ),
  );
}

/**
 * @param {Api.ranking.Level} level
 * @param {string} note
 */
export function levelMeter({ number, experience, beganAt, nextAt }, note) {
  const label = t("Level {n}", { n: number });
  return h(
    "div.level",
    h("p.gain", label, h("b", note)),
    meter(label, experience - beganAt, nextAt - beganAt),
  );
}

/** @param {Api.ranking.RatingChange} change */
export function ratingChange({ before, after }) {
  return h(
    "b",
    after,
    " ",
    h(
      "span",
      { class: after >= before ? "up" : "down" },
      after === before ? "±0" : signed(after - before),
    ),
  );
}

/** @param {Api.ranking.RankNeeds} needs */
export function rankNeeds({ matches, opponents }) {
  const missing = [
    matches > 0 && t("{n} more {n|match|matches} against established players", { n: matches }),
    opponents > 0 && t("{n} more established {n|opponent|opponents}", { n: opponents }),
  ].filter(Boolean);
  return missing.length
    ? t("Needed for a rank — {missing}", { missing: missing.join("; ") })
    : t("No rank until the next ranked match, after a whole season away");
}

/**
 * A player's rating on one ladder, with their rank or what it still needs.
 * @param {Api.ranking.Rating} rating
 */
export function ladderRating({ ladder, rating, provisional, rank, needs }) {
  return h(
    "div",
    h(
      "p.gain",
      `${t("Rating")} · ${t("{n} {n|player|players}", { n: ladder.seats })}`,
      h("b", rating, provisional && "?", rank > 0 && h("small", ` #${rank}`)),
    ),
    needs && h("small", rankNeeds(needs)),
  );
}
