/** What news of a room, the queue or a tournament means to someone who is waiting for a match. */

import { Refusal } from "./refusal.js";

/** @import { lobby } from "./api.js" */

/** @type {Partial<Record<lobby.Lapse, [string, string]>>} */
const LAPSES = {
  LAPSE_TERMS_CHANGED: ["TERMS_CHANGED", "the host has changed the table's terms"],
  LAPSE_SEATED_ELSEWHERE: ["SEATED_ELSEWHERE", "another match of yours has begun"],
};

/** @type {(reason: string, message: string) => Refusal} */
const aborted = (reason, message) => new Refusal({ code: "ABORTED", reason, message });

/** @type {(room: lobby.Room, playerId: string) => lobby.RoomSeat | undefined} */
const seatOf = ({ seats }, playerId) => seats.find((seat) => seat.occupant?.playerId === playerId);

/**
 * Nothing while it is worth waiting. Throws when no match can start until the player agrees.
 * @param {lobby.Room} room
 * @param {string} playerId
 * @param {string} [after] The id of a match that is not the one awaited.
 */
export function seatFromRoom(room, playerId, after) {
  if (room.assignment?.matchId && room.assignment.matchId !== after) return room.assignment;
  const { lapse = "LAPSE_UNSPECIFIED" } = seatOf(room, playerId) ?? {};
  if (lapse === "LAPSE_UNSPECIFIED") return undefined;
  const [reason, cause] = LAPSES[lapse] ?? ["NOT_READY", "the table has changed"];
  throw aborted(reason, `${cause}: agree again to play here`);
}

/**
 * Whether the players of a match have all asked for another, and it has yet to be started. That
 * happens if the host was offline at the last vote. Throws if they are no longer the same.
 * @param {lobby.Room} room
 * @param {lobby.Assignment} played
 */
export function awaitsHost(room, played) {
  const known = ["", ...(played.setup?.seats ?? []).map((seat) => seat.playerId)];
  const hasNewcomer = room.seats.some((seat) => !known.includes(seat.occupant?.playerId ?? ""));
  if (hasNewcomer && !seatOf(room, room.hostId)?.ready) {
    throw aborted("NOT_READY", "someone new has sat down: start the match yourself");
  }
  return room.state === "ROOM_STATE_WAITING" && room.seats.every((seat) => seat.ready);
}

/**
 * Nothing while it is worth waiting. Throws when the player is no longer in the queue.
 * @param {lobby.QueueStatus} status
 */
export function seatFromQueue({ state, seatedElsewhere, assignment }) {
  if (state === "QUEUE_STATE_NOT_QUEUED") {
    const cause = seatedElsewhere ? ", because another match of yours has begun" : "";
    throw aborted("NOT_QUEUED", `you are no longer in the queue${cause}`);
  }
  return state === "QUEUE_STATE_MATCHED" ? assignment : undefined;
}

/** @param {lobby.TournamentHeading | undefined} heading */
export const isOver = (heading) => /_(FINISHED|CANCELLED|CALLED_OFF)$/.test(heading?.state ?? "");

/**
 * Whether the player has entered, and could check in for the next round but has not.
 * @param {lobby.Tournament} tournament
 */
export function mustCheckIn({ heading, entry }) {
  if (!heading || heading.state === "TOURNAMENT_STATE_OPEN" || isOver(heading)) return false;
  const isUnready = entry === "ENTRY_STATE_ENTERED" || entry === "ENTRY_STATE_ABSENT";
  return isUnready && heading.round < (heading.plan?.rounds ?? 0);
}

/**
 * Nothing while it is worth waiting. Throws when the player is out of the tournament.
 * @param {lobby.Tournament} tournament
 * @param {string} [after] The id of a match that is not the one awaited.
 */
export function seatFromTournament({ entry, assignment }, after) {
  if (/_(UNSPECIFIED|WITHDRAWN|REMOVED)$/.test(entry)) {
    throw aborted("NOT_ENTERED", "you are not in the tournament");
  }
  return assignment?.matchId === after ? undefined : assignment;
}
