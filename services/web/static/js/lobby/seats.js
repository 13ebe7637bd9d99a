/** The ways into a match, and the seats that this browser remembers. */

import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { connectAhead, ignoring, newId, Refusal } from "../api/transport.js";
import { PACES, pace } from "../preferences.js";
import { go } from "../router.js";
import { Saved } from "../store.js";

const SEATS_KEPT = 30;
const BOT_SECONDS = 0.8;
const SOLO_SEVEN_SECONDS = 3;

/**
 * @typedef {object} KnownSeat
 * @property {string} matchId
 * @property {string} playerId
 * @property {string} ticket
 * @property {string} roomId
 * @property {string} [commitment] The seed's fingerprint, as first seen during play.
 * @property {boolean} [ended] The lobby lists a match for a moment after its end.
 */
const known = new Saved("seats", /** @type {KnownSeat[]} */ ([]));

/** @param {string} matchId */
export const knownSeat = (matchId) =>
  known.value.find((seat) => seat.matchId === matchId && seat.playerId === myId());

/** @param {Api.lobby.Assignment} assignment */
export function remember({ matchId, ticket, roomId }) {
  const others = known.value.filter((seat) => seat.matchId !== matchId).slice(-SEATS_KEPT);
  known.set([...others, { ...knownSeat(matchId), matchId, playerId: myId(), ticket, roomId }]);
  return `match/${matchId}`;
}

/**
 * Adds to what is known of a seat. What was noted before stands.
 * @param {string} matchId
 * @param {Pick<KnownSeat, "commitment" | "ended">} facts
 */
export function note(matchId, facts) {
  known.set(known.value.map((seat) => (seat.matchId === matchId ? { ...facts, ...seat } : seat)));
}

/** @param {Api.lobby.Assignment | undefined} assignment */
export const isLive = (assignment) => Boolean(assignment && !knownSeat(assignment.matchId)?.ended);

/** @param {string} matchId */
export async function findSeat(matchId) {
  if (!knownSeat(matchId)) {
    const listed = await call("lobby.PlayService/ListMatches").catch(ignoring());
    const assignment = listed?.assignments.find((each) => each.matchId === matchId);
    if (assignment) remember(assignment);
  }
  return knownSeat(matchId);
}

/** @type {{rules: Api.game.Rules, path: Promise<string>} | undefined} */
let requested;

/** The solo match that is being made. Its screen may ask once. */
export function takeRequested() {
  const taken = requested;
  requested = undefined;
  return taken;
}

/** The bots keep the player's pace. */
export function soloSettings() {
  const speed = PACES[pace.value];
  return {
    botPace: `${(BOT_SECONDS * speed).toFixed(2)}s`,
    sevenWindow: `${SOLO_SEVEN_SECONDS * Math.max(speed, 1)}s`,
  };
}

/**
 * The table is drawn, and its socket opened, while the lobby makes the match.
 * @param {Api.game.Rules} rules
 * @param {Api.game.BotLevel | undefined} botLevel
 */
export async function playSolo(rules, botLevel) {
  const request = { requestId: newId(), rules, settings: soloSettings(), botLevel };
  const path = call("lobby.PlayService/PlaySolo", request).then((made) =>
    remember(made.assignment),
  );
  connectAhead("table.TableService/Play");
  requested = { rules, path };
  go("match");
  await path;
}

/** @param {Api.lobby.Room} room */
export const ownSeat = ({ seats }) => seats.find((seat) => seat.occupant?.playerId === myId());

/** What was last asked of the queue, for a ranked rematch and for the end of a wait. */
export const lastWish = new Saved(
  "company",
  /** @type {Api.Draft<Api.lobby.JoinQueueRequest>} */ ({}),
);

/**
 * Lets through the refusal that the next screen explains.
 * @param {string} reason
 */
const except = (reason) => (/** @type {unknown} */ error) => {
  if (!(error instanceof Refusal && error.reason === reason)) throw error;
};

/** @param {Api.Draft<Api.lobby.JoinQueueRequest>} wish */
export async function joinQueue(wish) {
  const request = { requestId: newId(), ...wish };
  await call("lobby.MatchmakingService/JoinQueue", request).catch(except("MUST_WAIT"));
  lastWish.set(wish);
  go("queue");
}

/** @param {Api.game.MatchSetup} setup */
export async function rematch({ matchId, mode, rules, seats }) {
  const roomId = knownSeat(matchId)?.roomId;
  if (mode === "MODE_MATCHMADE") return joinQueue({ ...lastWish.value, rules });
  if (!roomId) return playSolo(rules, seats.find((seat) => seat.bot)?.bot);
  await call("lobby.RoomService/Rematch", { roomId, matchId }).catch(except("TERMS_CHANGED"));
  go(`room/${roomId}`);
}
