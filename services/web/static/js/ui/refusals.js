/** Refusals in the player's language, by their stable reasons. */

import { Refusal } from "../api/transport.js";
import { t } from "../i18n.js";

/** @type {Record<string, string>} */
export const REASONS = {
  ALREADY_PLAYING: t("Finish your ranked match first."),
  BLOCKED: t("A block between players stands in the way."),
  MATCH_NOT_FOUND: t("There is no such match, or it has not ended yet."),
  MATCH_OVER: t("The match is over."),
  MATCH_PRIVATE: t("That match is private."),
  MESSAGE_TOO_LONG: t("That message is too long."),
  NAME_INVALID: t("A name needs 1 to 24 visible characters."),
  NAME_TAKEN: t("That name is taken."),
  NO_RELAY: t("On this server, voice is for private tables only."),
  NOT_FRIENDS: t("You can only do that with a friend."),
  NOT_PLAYING: t("You can talk again when the match is over."),
  NOT_READY: t("Waiting for the others…"),
  NOT_SEATED: t("You have no seat at this table."),
  NOT_WELCOME: t("You cannot join this table."),
  PASSWORD_INVALID: t("A password needs at least 8 characters."),
  PLAYER_NOT_FOUND: t("There is no such player."),
  RATE_LIMITED: t("That was too fast. Try again in a moment."),
  RATED_PARTNERS: t("In ranked pairs, only quick phrases are allowed."),
  ROOM_FULL: t("There are not enough seats at that table."),
  ROOM_NOT_FOUND: t("That table has closed, or you are not at it."),
  SEAT_TAKEN: t("That seat is taken."),
  SPECTATORS_NOT_ALLOWED: t("That table is closed to spectators."),
  STALE_TURN: t("That turn has passed."),
  STREAM_REPLACED: t("This match is open in other tabs."),
  TABLE_FULL: t("The server is full. Try again in a moment."),
  TOO_MANY_SPECTATORS: t("That table has all the spectators that it can take."),
  WRONG_PASSWORD: t("The name or password is wrong."),
};

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal) || error.passing) return t("The server cannot be reached.");
  // Any other, such as a ban with its cause, is told in the server's own words.
  return REASONS[error.reason] ?? error.message;
}
