/** Tells a player who is elsewhere in the app of an invitation, a match, or their ticket. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { invitations, matches, queueStatus } from "../api/notifications.js";
import { ignoring } from "../api/transport.js";
import { playSound } from "../audio/effects.js";
import { describeRules } from "../games/describing.js";
import { learnGames, titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { currentRoute, go, redirect } from "../router.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { isLive, joinQueue, knownSeat, ownSeat, remember } from "./seats.js";

export const CALLED_OFF = t(
  "Someone did not come to your match, so you are back at the front of the queue.",
);

/** @param {Api.lobby.Invitation} invitation */
export async function accept({ code, rules, sender }) {
  const timed = timedMatch();
  const cost = timed?.setup.awayGrace
    ? t("You are in a ranked match. Its clock keeps running, and staying away loses it.")
    : t("You are in a match with other people, and its clock keeps running.");
  if (timed && !(await agrees(t("Leave the match?"), [cost], t("Join"), "danger"))) return;
  return code ? go(`join/${code}`) : joinQueue({ rules, partnerId: sender.playerId });
}

/** @param {Api.lobby.Invitation} invitation */
export const decline = ({ roomId }) => call("lobby.SocialService/DeclineInvitation", { roomId });

export function watchForSummons() {
  watchInvitations();
  watchTimedMatch();
  watchTicket();
}

function watchInvitations() {
  /** @type {Set<string>} */
  let invited = new Set();
  invitations.watch(async (all) => {
    /** @param {Api.lobby.Invitation} invitation */
    const key = ({ roomId, sender }) => `${roomId} ${sender.playerId}`;
    const fresh = all.find((invitation) => !invited.has(key(invitation)));
    invited = new Set(all.map(key));
    if (!fresh || !currentRoute().name) return;
    await learnGames();
    const game = `${titleOf(fresh.rules)} · ${describeRules(fresh.rules)}`;
    const join = button(t("Join"), () => accept(fresh), { class: "primary small" });
    toast(t("{name} invites you: {game}", { name: fresh.sender.name, game }), join);
    playSound("message");
  });
}

/** Unlike a toast, this stays for as long as a clock is running unseen, or until it is closed. */
function watchTimedMatch() {
  const bar = h("div.summons", { role: "alert", popover: "manual" });
  const closed = new Set();
  let latest = "";
  let shown = "";

  function draw() {
    const timed = timedMatch();
    if (timed && timed.matchId !== latest) {
      latest = timed.matchId;
      tellOfRoom(timed);
    }
    const wanted = timed && !closed.has(timed.matchId) && !isInSight(timed) ? timed : undefined;
    if (shown === (wanted?.matchId ?? "")) return;
    shown = wanted?.matchId ?? "";
    if (!wanted) return bar.remove();
    const isNew = !knownSeat(wanted.matchId);
    const words = isNew ? t("Your match has begun.") : t("Your match is still going on.");
    const close = () => {
      closed.add(wanted.matchId);
      draw();
    };
    fill(
      bar,
      h("span.grow", words),
      button(t("Join"), () => go(remember(wanted)), { class: "primary small" }),
      iconButton("close", t("Close"), close, "small"),
    );
    // Nothing outside an open dialog can be pressed.
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    document.body.append(bar);
    bar.showPopover();
    if (!isNew) return;
    if (document.hidden) document.title = words;
    playSound("turn");
  }
  matches.watch(draw);
  addEventListener("hashchange", draw);
}

/** @param {Api.lobby.Assignment} assignment */
export const isTimed = ({ setup }) => setup.seats.filter((seat) => seat.playerId).length > 1;

const timedMatch = () => matches.value?.find((each) => isTimed(each) && isLive(each));

/**
 * Whether the screen shows the match, is about to, or lists it for someone who has been there.
 * @param {Api.lobby.Assignment} assignment
 */
function isInSight({ matchId, roomId, setup }) {
  const { name, id } = currentRoute();
  if (name === "match") return id === matchId;
  if (name === "room") return id === roomId;
  if (name === "queue") return setup.mode === "MODE_MATCHMADE";
  return !name && Boolean(knownSeat(matchId));
}

/** @param {Api.lobby.Assignment} begun */
async function tellOfRoom(begun) {
  if (begun.roomId || knownSeat(begun.matchId)?.commitment) return;
  if (currentRoute().name === "room") return;
  const room = (await call("lobby.RoomService/GetRoom").catch(ignoring()))?.room;
  if (room && ownSeat(room)?.lapse === "LAPSE_SEATED_ELSEWHERE") {
    toast(
      t("Table {code} will not start until you say again that you are ready.", { code: room.code }),
    );
  }
}

function watchTicket() {
  /** @type {Api.lobby.QueueStatus | null} */
  let before = null;
  queueStatus.watch((status) => {
    const was = before;
    before = status;
    if (!status) return;
    // The lobby charges a browser for not coming only once it knows that the news got through.
    if (status.assignment) call("lobby.MatchmakingService/GetQueue").catch(ignoring());
    if (status.seatedElsewhere && was?.state === "QUEUE_STATE_WAITING") {
      toast(t("You have left the queue, because another match of yours has begun."));
    }
    const isStruck = was && (status.strikes?.count ?? 0) > (was.strikes?.count ?? 0);
    if (isStruck && status.strikes.latest === "FATE_NEVER_CAME") {
      toast(t("You did not come to a ranked match."));
    }
    const calledOff = status.calledOffMatchId;
    if (!calledOff || calledOff === was?.calledOffMatchId) return;
    const { name, id } = currentRoute();
    const isAtIt = name === "match" && id === calledOff;
    if (isAtIt) redirect("queue");
    // The queue's own screen says it, unless the next match has been found already.
    if (was && (status.state !== "QUEUE_STATE_WAITING" || !(isAtIt || name === "queue"))) {
      toast(CALLED_OFF);
    }
  });
}
