/** Refusals in the player's language, by their stable reasons. */

import { Refusal } from "../api/transport.js";
import { t } from "../i18n.js";

/** @type {Record<string, string>} */
export const REASONS = {
  ALREADY_PLAYING: t("You are in another match. Finish it or leave it first."),
  BAD_REQUEST: t("Something in that link, or in what you typed, is not right."),
  BLOCKED: t("A block between players stands in the way."),
  IDENTITY_INVALID: t("That sign-in could not be checked. Try it again."),
  IDENTITY_UNKNOWN: t("That is not one of your ways in."),
  IN_TIMED_MATCH: t("There is no advice while you have a seat in a match with other people."),
  LAST_WAY_IN: t("That is your last way in. Add another first."),
  MATCH_IN_PROGRESS: t("There is no such match, or it has not ended yet."),
  MATCH_NOT_FOUND: t("There is no such match, or it has not ended yet."),
  MATCH_OVER: t("The match is over."),
  MATCH_PRIVATE: t("That match is private."),
  MESSAGE_EMPTY: t("That message is empty."),
  MESSAGE_TOO_LONG: t("That message is too long."),
  NAME_INVALID: t("A name needs 1 to 24 visible characters."),
  NAME_NOT_ALLOWED: t("That name is not allowed here. Choose another."),
  NAME_RESERVED: t("That name could be taken for staff, a bot or the game itself. Choose another."),
  NAME_TAKEN: t("That name is taken, or looks too much like one that is."),
  NO_PASSKEY: t("No passkey was used. Try again, or choose another way."),
  NO_RELAY: t("On this server, voice is for private tables only."),
  NOT_FRIENDS: t("You can only do that with a friend."),
  NOT_HOST: t("Only the host can do that."),
  NOT_PLAYING: t("You can talk again when the match is over."),
  NOT_READY: t("Waiting for the others…"),
  NOT_SEATED: t("You have no seat at this table."),
  NOT_WELCOME: t("You cannot join this table."),
  NOT_YOUR_TURN: t("It is not your turn."),
  OTHER_ACCOUNT: t("That is not one of your ways in."),
  PASSKEY_PRESENT: t("This device already has a passkey for your account."),
  PASSKEY_UNKNOWN: t("That passkey opens no account here. It may have been removed."),
  PASSWORD_INVALID: t("A password needs at least 8 characters."),
  PLAYER_BUSY: t("Someone at this table is still in another match."),
  PLAYER_NOT_FOUND: t("There is no such player."),
  RATE_LIMITED: t("That was too fast. Try again in a moment."),
  RATED_PARTNERS: t("In ranked pairs, only quick phrases are allowed."),
  RESTORING: t("The server is being restored from a backup. Try again in a few minutes."),
  ROOM_FULL: t("There are not enough seats at that table."),
  ROOM_NOT_FOUND: t("That table has closed, or you are not at it."),
  SEAT_GIVEN_UP: t("You have left this match for good."),
  SEAT_TAKEN: t("That seat is taken."),
  SESSION_ENDED: t("You have been signed out"),
  SPECTATORS_NOT_ALLOWED: t("That table is closed to spectators."),
  STALE_TURN: t("That turn has passed."),
  STREAM_REPLACED: t("This match is open in other tabs."),
  TABLE_FULL: t("The server is full. Try again in a moment."),
  TERMS_CHANGED: t("The host has changed the terms. Look them over first."),
  TOO_MANY_CONTACTS: t("That list of players is full."),
  TOO_MANY_MATCHES: t("You have too many unfinished matches. Finish or end one first."),
  TOO_MANY_SPECTATORS: t("That table has all the spectators that it can take."),
  TOO_MANY_WAYS_IN: t("Your account has as many ways in as it can. Remove one first."),
  WRONG_CODE: t("That code is wrong, has been used, or has run out."),
  WRONG_PASSWORD: t("The name or password is wrong."),
};

const UNREACHABLE = t("The server cannot be reached.");

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return UNREACHABLE;
  // Someone who is signed in was asked for no name.
  if (error.reason === "WRONG_PASSWORD" && error.code === "PERMISSION_DENIED") {
    return t("The password is wrong.");
  }
  // Any other, such as a ban with its cause, is told in the server's own words.
  return REASONS[error.reason] ?? (error.passing ? UNREACHABLE : error.message);
}
