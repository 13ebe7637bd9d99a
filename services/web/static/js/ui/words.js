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
export const MODES = {
  MODE_SOLO: t("Against bots"),
  MODE_PRIVATE: t("Private table"),
  MODE_PUBLIC: t("Open table"),
  MODE_MATCHMADE: t("Ranked"),
};

/** @type {[Api.game.BotLevel, string][]} */
export const BOT_LEVELS = [
  ["BOT_LEVEL_EASY", t("Easy")],
  ["BOT_LEVEL_NORMAL", t("Medium")],
  ["BOT_LEVEL_EXPERT", t("Expert")],
];

/**
 * @template T
 * @param {[T, string][]} options
 * @param {T} value
 */
export const labelOf = (options, value) => options.find(([key]) => key === value)?.[1] ?? "";
