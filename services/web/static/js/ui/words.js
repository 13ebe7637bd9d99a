/** The API's values in the player's language. */

import { t } from "../i18n.js";

/** @type {Record<string, string>} */
export const SUITS = {
  SUIT_CLUBS: t("clubs"),
  SUIT_DIAMONDS: t("diamonds"),
  SUIT_HEARTS: t("hearts"),
  SUIT_SPADES: t("spades"),
};

/** @type {Record<string, string>} */
export const RANKS = {
  RANK_SEVEN: t("seven"),
  RANK_EIGHT: t("eight"),
  RANK_NINE: t("nine"),
  RANK_TEN: t("ten"),
  RANK_JACK: t("jack"),
  RANK_QUEEN: t("queen"),
  RANK_KING: t("king"),
  RANK_ACE: t("ace"),
};

/** @type {Record<string, string>} */
export const RUNS = { RUN_KIND_TIERCE: t("Tierce"), RUN_KIND_POLTINNIK: t("Poltinnik") };

/** @type {Record<string, string>} */
export const MODES = {
  MODE_SOLO: t("Against bots"),
  MODE_PRIVATE: t("Private table"),
  MODE_PUBLIC: t("Open table"),
  MODE_MATCHMADE: t("Ranked"),
  MODE_CONTEST: t("Contest"),
};

/** @type {Record<string, string>} */
const CONTESTS = {
  CONTEST_KIND_DAILY: t("Daily contest"),
  CONTEST_KIND_CHALLENGE: t("Challenge"),
  CONTEST_KIND_GUIDED: t("Guided match"),
};

/** @param {Api.game.MatchSetup} setup */
export const modeOf = ({ mode, contest }) => CONTESTS[contest?.kind] ?? MODES[mode];

/** @type {[Api.game.BotLevel, string][]} */
export const BOT_LEVELS = [
  ["BOT_LEVEL_EASY", t("Easy")],
  ["BOT_LEVEL_NORMAL", t("Medium")],
  ["BOT_LEVEL_EXPERT", t("Expert")],
  ["BOT_LEVEL_MASTER", t("Master")],
];

/** @type {[Api.voice.ReportReason, string][]} */
export const REPORT_REASONS = [
  ["REPORT_REASON_ABUSE", t("Abuse")],
  ["REPORT_REASON_SPAM", t("Spam")],
  ["REPORT_REASON_CHEATING", t("Cheating")],
  ["REPORT_REASON_OFFENSIVE_NAME", t("Name")],
];

/**
 * @template T
 * @param {[T, string][]} options
 * @param {T} value
 */
export const labelOf = (options, value) => options.find(([key]) => key === value)?.[1] ?? "";
