/** Refusals in the player's language, by their stable reasons. A server's message is never shown. */

import { Refusal } from "../api/transport.js";
import { dateAndTime, t } from "../i18n.js";

const ILLEGAL = t("The rules do not allow that move now.");
const NOT_OFFERED = t("This server does not offer that.");
const OUR_FAULT = t("Something went wrong on the server.");
const OUT_OF_DATE = t("The server has been updated. Reload the page.");
const SIGNED_OUT = t("You have been signed out");
const UNREACHABLE = t("The server cannot be reached.");

/** @type {Record<string, string>} */
export const REASONS = {
  ACCOUNT_DELETED: t("This account no longer exists."),
  ALREADY_LINKED: t("Your account is already tied to another Game Center player."),
  ALREADY_PLAYING: t("You are in another match. Finish it or leave it first."),
  ARCHIVE_RESTORED: t("This list has changed on the server. Open it again."),
  BAD_RECORD: t("This server cannot read that match."),
  BAD_REQUEST: t("Something in that link, or in what you typed, is not right."),
  BANNED: t("This account is banned."),
  BID_FORBIDDEN: ILLEGAL,
  BID_OUT_OF_RANGE: ILLEGAL,
  BLOCKED: t("A block between players stands in the way."),
  CARD_NOT_HELD: ILLEGAL,
  CHAT_BANNED: t("You are barred from chat and voice."),
  CODE_CHANGED: t("Your recovery code was changed meanwhile. Look at your account, and ask again."),
  COMMAND_ID_REUSED: OUR_FAULT,
  DEAL_OVER: ILLEGAL,
  DEALER_MUST_CHOOSE: ILLEGAL,
  ENTRY_CLOSED: t("The last round has begun, so nobody else can enter."),
  GAME_CENTER_OFF: NOT_OFFERED,
  IDENTITY_INVALID: t("That sign-in could not be checked. Try it again."),
  IDENTITY_TAKEN: t("That already signs in to another account."),
  IDENTITY_UNKNOWN: t("That is not one of your ways in."),
  IN_TIMED_MATCH: t("There is no advice while you have a seat in a match with other people."),
  INTERNAL: OUR_FAULT,
  LAST_WAY_IN: t("That is your last way in. Add another first."),
  MATCH_IN_PROGRESS: t("There is no such match, or it has not ended yet."),
  MATCH_NOT_FOUND: t("There is no such match, or it has not ended yet."),
  MATCH_OVER: t("The match is over."),
  MATCH_PRIVATE: t("That match is private."),
  MATCH_QUARANTINED: t("This server cannot read that match."),
  CHALLENGE_NOT_FOUND: t("That challenge is gone, or its link is not complete."),
  CHALLENGE_PLAYED: t("You have played these cards already."),
  DAILY_NOT_FOUND: t("There was no contest on that day."),
  DAILY_OVER: t("That day's contest is over."),
  DAILY_PLAYED: t("You have played this day's contest."),
  NO_CHALLENGE: t(
    "A challenge needs a match that you played to the end, alone against bots and with no spectators.",
  ),
  MATCH_SEALED: t("These cards stay hidden until the contest closes."),
  MESSAGE_EMPTY: t("That message is empty."),
  MESSAGE_TOO_LONG: t("That message is too long."),
  MUST_FOLLOW_SUIT: ILLEGAL,
  MUST_OVERTRUMP: ILLEGAL,
  MUST_TRUMP: ILLEGAL,
  MUST_WAIT: t("You have left ranked matches, and must wait before you queue again."),
  NAME_INVALID: t("A name needs 1 to 24 visible characters."),
  NAME_NOT_ALLOWED: t("That name is not allowed here. Choose another."),
  NAME_RESERVED: t("That name could be taken for staff, a bot or the game itself. Choose another."),
  NAME_TAKEN: t("That name is taken, or looks too much like one that is."),
  NOT_ADMITTED: t("You cannot enter this tournament."),
  NOT_ORGANISER: t("Only the organiser can do that."),
  NO_BELLA_TO_CALL: ILLEGAL,
  NO_LOGIN: SIGNED_OUT,
  NO_PARTNERSHIPS: t("That table is not played in pairs."),
  NO_PASSKEY: t("No passkey was used. Try again, or choose another way."),
  NO_PASSWORD: t("Add a password first."),
  NO_RELAY: t("On this server, voice is for private tables only."),
  NO_RUNS_TO_CALL: ILLEGAL,
  NO_SUCH_METHOD: OUT_OF_DATE,
  NOT_FRIENDS: t("You can only do that with a friend."),
  NOT_HOST: t("Only the host can do that."),
  NOT_IN_CALL: t("You have left the call, or have joined it somewhere else."),
  NOT_IN_ROOM: t("That player has left the table."),
  NOT_PLAYING: t("You can talk again when the match is over."),
  NOT_RATED: t("Ranked matches are not played by those rules."),
  NOT_READY: t("Not everyone is ready yet."),
  NOT_SEATED: t("You have no seat at this table."),
  NOT_SECURED: t("Add a password or another way in first."),
  NOT_SOLO: t("Hints are for matches against bots only."),
  NOT_SUPPORTED: OUT_OF_DATE,
  NOT_WELCOME: t("You cannot join this table."),
  NOT_YOUR_TURN: t("It is not your turn."),
  ORIGIN_NOT_ALLOWED: NOT_OFFERED,
  OTHER_ACCOUNT: t("That is not one of your ways in."),
  PARTNER_FIXED: t("Partners cannot change once either has played a round."),
  PASSKEY_PRESENT: t("This device already has a passkey for your account."),
  PASSKEY_UNKNOWN: t("That passkey opens no account here. It may have been removed."),
  PASSKEYS_OFF: NOT_OFFERED,
  PASSWORD_INVALID: t("A password needs at least 8 characters."),
  PLAYER_BUSY: t("Someone at this table is still in another match."),
  PLAYER_NOT_FOUND: t("There is no such player."),
  PROOF_NEEDED: t("Confirm that it is you first."),
  PROVIDER_NOT_FOUND: NOT_OFFERED,
  RATE_LIMITED: t("That was too fast. Try again in a moment."),
  RATED_PARTNERS: t("In ranked pairs, only quick phrases are allowed."),
  RESTORING: t("The server is being restored from a backup. Try again in a few minutes."),
  RESULT_NOT_FOUND: t("That match has no result of yours."),
  ROLE_NOT_ALLOWED: t("You may not do that."),
  ROOM_FULL: t("There are not enough seats at that table."),
  ROOM_NOT_FOUND: t("That table has closed, or you are not at it."),
  SEAT_GIVEN_UP: t("You have left this match for good."),
  SEAT_TAKEN: t("That seat is taken."),
  SEATS_EMPTY: t("Some seats are empty. Wait for people, or add bots."),
  SERVICE_OFF: NOT_OFFERED,
  SESSION_ENDED: SIGNED_OUT,
  SHARE_NOT_FOUND: t("That link has been withdrawn, or is not complete."),
  SPECTATORS_NOT_ALLOWED: t("That table is closed to spectators."),
  STALE_TURN: t("That turn has passed."),
  STREAM_REPLACED: t("This match is open in other tabs."),
  SUIT_REFUSED: ILLEGAL,
  TABLE_FULL: t("The server is full. Try again in a moment."),
  TERMS_CHANGED: t("The host has changed the terms. Look them over first."),
  TOKEN_EXPIRED: SIGNED_OUT,
  TOKEN_INVALID: SIGNED_OUT,
  TOKEN_MISSING: SIGNED_OUT,
  TOKEN_REVOKED: SIGNED_OUT,
  TOO_FEW_ENTRANTS: t("At least two players or pairs must check in first."),
  TOO_MANY_CONTACTS: t("That list of players is full."),
  TOO_MANY_MATCHES: t("You have too many unfinished matches. Finish or end one first."),
  TOO_MANY_SPECTATORS: t("That table has all the spectators that it can take."),
  TOO_MANY_STREAMS: t("Too many tabs are open. Close some of them."),
  TOO_MANY_TOURNAMENTS: t(
    "You have five tournaments that are not over. Finish or cancel one first.",
  ),
  TOO_MANY_WAYS_IN: t("Your account has as many ways in as it can. Remove one first."),
  TOO_SLOW: UNREACHABLE,
  TOURNAMENT_FULL: t("That tournament is full."),
  TOURNAMENT_NOT_FOUND: t("There is no such tournament, or it is private and needs its link."),
  TOURNAMENT_OVER: t("The tournament is over."),
  TRY_AGAIN: UNREACHABLE,
  WRONG_CODE: t("That code is wrong, has been used, or has run out."),
  WRONG_PASSWORD: t("The name or password is wrong."),
  WRONG_PHASE: ILLEGAL,
};

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return UNREACHABLE;
  const { reason, code, message, passing } = error;
  // Someone who is signed in was asked for no name.
  if (reason === "WRONG_PASSWORD" && code === "PERMISSION_DENIED") {
    return t("The password is wrong.");
  }
  if (["BANNED", "CHAT_BANNED"].includes(reason)) return describeBan(reason, message);
  return REASONS[reason] ?? (passing ? UNREACHABLE : OUT_OF_DATE);
}

/**
 * A ban's message ends with its term, and with the cause that the operator wrote for the player.
 * @param {string} reason
 * @param {string} message
 */
function describeBan(reason, message) {
  const [, day, time, cause] = message.match(/(?: until (\S+) (\S+) UTC)?(?:: (.*))?$/s) ?? [];
  const term = day && t("Until {when}.", { when: dateAndTime(`${day}T${time}Z`) });
  const why = cause && t("The operator wrote: {cause}", { cause });
  return [REASONS[reason], term, why].filter(Boolean).join(" ");
}
