/** What a step would cost the player elsewhere, so that it can be said before it is taken. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { hearFromLobby, matches } from "../api/notifications.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { currentRoute } from "../router.js";
import { isLive, joinQueue } from "./seats.js";

/** @param {Api.game.MatchSetup} setup */
export const inTournament = ({ contest }) => contest?.kind === "CONTEST_KIND_TOURNAMENT";

/** @param {{setup: Api.game.MatchSetup}} match */
export const isTimed = ({ setup }) =>
  inTournament(setup) || setup.seats.filter((seat) => seat.playerId).length > 1;

export const timedMatch = () => matches.value?.find((each) => isTimed(each) && isLive(each));

/**
 * An assignment's setup lacks what table fills in, such as `awayGrace`.
 * @param {Api.lobby.Assignment} timed
 */
const isRanked = ({ setup }) => setup.mode === "MODE_MATCHMADE";

/** @param {Api.lobby.Assignment} timed */
export const costOfLookingAway = (timed) =>
  isRanked(timed)
    ? t("You are in a ranked match. Its clock keeps running, and staying away loses it.")
    : t("You are in a match with other people, and its clock keeps running.");

/**
 * Asks before another screen takes the place of a match that has a clock.
 * @param {string} yes
 */
export async function mayLookAway(yes) {
  const timed = timedMatch();
  if (timed?.matchId !== currentRoute().id) return true;
  return agrees(t("Leave the match?"), [costOfLookingAway(timed)], yes, "danger");
}

/** What sitting down with other people would do to a seat that a bot is holding, if anything. */
export async function costToHeldSeat() {
  await hearFromLobby();
  const timed = timedMatch();
  if (!timed || isRanked(timed)) return "";
  const { matchId, seat } = timed;
  const answer = await call("table.TableService/GetView", { matchId }).catch(ignoring());
  const { absent, result } = answer?.update.view ?? {};
  if (result || !absent?.seats.includes(seat) || absent.goneSeats.includes(seat)) return "";
  return t(
    "A bot is holding your seat in another match. To play this one, you give that up for good.",
  );
}

/** @param {Api.lobby.Room} room */
export function costOfLeaving({ code, seats }) {
  return seats.filter(({ occupant }) => occupant?.playerId).length > 1
    ? t("You will give up your seat at table {code}.", { code })
    : t("Table {code} will close, and its link will stop working.", { code });
}

/** @param {Api.Draft<Api.lobby.JoinQueueRequest>} wish */
export async function queueUnlessCostly(wish) {
  const cost = await costToHeldSeat();
  if (cost && !(await agrees(t("Leave the match?"), [cost], t("Find a match"), "danger"))) return;
  await joinQueue(wish);
}
