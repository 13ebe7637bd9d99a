/** What the others in the player's room have done, told on whatever screen the player is. */

import { connected, matches } from "../api/notifications.js";
import { findRoom, ownRoom } from "../api/own-room.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { currentRoute, go } from "../router.js";
import { button } from "../ui/controls.js";
import { fetchName } from "../ui/person.js";
import { toast } from "../ui/toast.js";
import { ownSeat } from "./seats.js";

/**
 * @param {Api.lobby.Room} room
 * @param {string} playerId
 */
export const seatOf = ({ seats }, playerId) =>
  seats.find(({ occupant }) => occupant?.playerId === playerId);

/** @param {Api.lobby.Room} room */
export const othersIn = ({ seats }) =>
  seats.flatMap(({ occupant }) => occupant?.playerId ?? []).filter((id) => id !== myId());

/**
 * @param {Api.lobby.Room} room
 * @param {string} playerId
 */
export const wantsRematch = (room, playerId) => room.round > 0 && seatOf(room, playerId)?.ready;

/**
 * Of someone who is no longer in the room.
 * @param {Api.lobby.Room} room
 * @param {string} playerId
 * @param {string} name
 */
export const describeGoing = ({ kickedIds }, playerId, name) =>
  kickedIds.includes(playerId)
    ? t("The host has removed {name} from the table.", { name })
    : t("{name} has left the table.", { name });

export function watchRoomNews() {
  function look() {
    const known = ownRoom.value;
    // A match may begin in a room that another tab or device sat down in.
    const hasMoved = matches.value?.some(({ roomId }) => roomId && roomId !== known?.roomId);
    if (myId() && connected.value && (known === undefined || hasMoved))
      findRoom().catch(ignoring());
  }
  for (const store of [connected, matches]) store.watch(look);
  let before = ownRoom.value;
  ownRoom.watch((room) => {
    if (room && before?.roomId === room.roomId) announce(before, room);
    before = room;
  });
}

/**
 * @param {Api.lobby.Room} before
 * @param {Api.lobby.Room} room
 */
async function announce(before, room) {
  const { name: screen, id } = currentRoute();
  // The room's own screen, and the results of its match, show the rest for themselves.
  const isInSight = id === room.roomId || (screen === "match" && id === room.matchId);
  const lines = [];
  for (const playerId of othersIn(before).filter((each) => !seatOf(room, each))) {
    const isOwnDoing = before.hostId === myId() && room.kickedIds.includes(playerId);
    if (!isOwnDoing) lines.push(describeGoing(room, playerId, await fetchName(playerId)));
  }
  if (room.hostId !== before.hostId) {
    const name = await fetchName(room.hostId);
    lines.push(
      room.hostId === myId() ? t("You are the host now.") : t("{name} is the host now.", { name }),
    );
  }
  const callsBack = isInSight ? [] : await callsToTable(before, room);
  const back = button(t("To the table"), () => go(`room/${room.roomId}`), {
    class: "primary small",
  });
  if (callsBack.length) playSound("message");
  lines.push(...callsBack);
  if (lines.length) toast(lines.join(" "), callsBack.length ? back : undefined);
}

/**
 * @param {Api.lobby.Room} before
 * @param {Api.lobby.Room} room
 */
async function callsToTable(before, room) {
  const lines = [];
  for (const playerId of othersIn(room)) {
    const name = await fetchName(playerId);
    if (!seatOf(before, playerId)) lines.push(t("{name} has sat down at your table.", { name }));
    else if (wantsRematch(room, playerId) && !wantsRematch(before, playerId)) {
      lines.push(t("{name} wants a rematch.", { name }));
    }
  }
  const [was, is] = [ownSeat(before)?.lapse, ownSeat(room)?.lapse];
  if (is !== was && is !== "LAPSE_UNSPECIFIED") {
    const { code } = room;
    lines.push(t("Table {code} will not start until you say again that you are ready.", { code }));
  }
  return lines;
}
