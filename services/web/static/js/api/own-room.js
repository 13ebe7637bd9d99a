/** The room that the player is in, kept current on every screen. */

import { Store } from "../store.js";
import { call, follow } from "./calls.js";
import { ignoring } from "./transport.js";

/** Null in none, and undefined until the lobby has said. */
export const ownRoom = new Store(/** @type {Api.lobby.Room | null | undefined} */ (undefined));

/** @type {{roomId: string, stop: AbortController} | undefined} */
let watched;

/**
 * Asks the lobby, since another tab or device may have sat down somewhere.
 * @param {string} roomId Left out, whichever it is.
 */
export async function findRoom(roomId = "") {
  const asked = call("lobby.RoomService/GetRoom", { roomId });
  const room = (await asked.catch(ignoring("ROOM_NOT_FOUND")))?.room;
  if (room && room.roomId !== watched?.roomId) watch(room);
  if (!room && !roomId && !watched) ownRoom.set(null);
  return room;
}

/** @param {Api.lobby.Room} first */
async function watch(first) {
  const [{ roomId }, stop] = [first, new AbortController()];
  watched?.stop.abort();
  watched = { roomId, stop };
  ownRoom.set(first);
  try {
    await follow(
      "lobby.RoomService/WatchRoom",
      {
        open: (stream) => stream.send({ roomId, withPresence: true }),
        receive: ({ room }) => ownRoom.set(room),
      },
      stop.signal,
    ).catch(ignoring("ROOM_NOT_FOUND"));
  } finally {
    if (watched?.stop === stop) watched = undefined;
  }
  if (!watched) await findRoom().catch(() => watched || ownRoom.set(null));
}
