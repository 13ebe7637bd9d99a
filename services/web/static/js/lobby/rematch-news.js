/** Under a match's results: who wants another, and who is no longer there to play it. */

import { ownRoom } from "../api/own-room.js";
import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { untilLeft } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { nameText } from "../ui/person.js";
import { REASONS } from "../ui/refusals.js";
import { describeGoing, seatOf, wantsRematch } from "./room-news.js";
import { knownSeat } from "./seats.js";

/** @param {Api.game.MatchSetup} setup */
export function rematchNews({ matchId, seats }) {
  const roomId = knownSeat(matchId)?.roomId;
  if (!roomId) return null;
  const others = seats.flatMap(({ playerId }) => (playerId && playerId !== myId() ? playerId : []));
  const element = h("div.rematch-news", { role: "status" });
  ownRoom.watch((room) => {
    if (room?.roomId === roomId)
      fill(
        element,
        others.map((playerId) => lineAbout(playerId, room)),
      );
    else if (room !== undefined) fill(element, h("p", REASONS.ROOM_NOT_FOUND));
  }, untilLeft());
  return element;
}

/**
 * @param {string} playerId
 * @param {Api.lobby.Room} room
 */
function lineAbout(playerId, room) {
  const [seat, name] = [seatOf(room, playerId), nameText({ playerId })];
  if (!seat) return h("p", describeGoing(room, playerId, name));
  if (seat.away) return h("p", t("{name} is away.", { name }));
  return wantsRematch(room, playerId) && h("p.up", t("{name} wants a rematch.", { name }));
}
