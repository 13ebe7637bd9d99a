/** Tells a player who is elsewhere in the app of an invitation, a match, a room or the queue. */

import { call } from "../api/calls.js";
import { checkIns, matches, queueStatus } from "../api/notifications.js";
import { ignoring } from "../api/transport.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { currentRoute, go, redirect } from "../router.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { fetchName } from "../ui/person.js";
import { toast } from "../ui/toast.js";
import { costOfLookingAway, inTournament, timedMatch } from "./costs.js";
import { DEEDS, watchInbox } from "./inbox.js";
import { watchRoomNews } from "./room-news.js";
import { knownSeat, remember } from "./seats.js";

export const CALLED_OFF = t(
  "Someone did not come to your match, so you are back at the front of the queue.",
);

export function watchForSummons() {
  watchInbox();
  watchRoomNews();
  watchTimedMatch();
  watchTicket();
  watchCheckIns();
}

function watchCheckIns() {
  const told = new Set();
  checkIns.watch(async (all) => {
    const fresh = all.find(({ code }) => !told.has(code));
    if (!fresh) return;
    told.add(fresh.code);
    await (await import("../tournaments/reminder.js")).remindToCheckIn(fresh);
  });
}

/** Unlike a toast, this stays for as long as a clock is running unseen, or until it is closed. */
function watchTimedMatch() {
  const bar = h("div.summons", { role: "alert", popover: "manual" });
  const closed = new Set();
  let shown = "";

  function draw() {
    const timed = timedMatch();
    const wanted = timed && !closed.has(timed.matchId) && !isInSight(timed) ? timed : undefined;
    if (shown === (wanted?.matchId ?? "")) return;
    shown = wanted?.matchId ?? "";
    if (!wanted) return bar.remove();
    const isNew = !knownSeat(wanted.matchId);
    const words = isNew ? t("Your match has begun.") : costOfLookingAway(wanted);
    if (isNew) {
      if (document.hidden) document.title = words;
      playSound("turn");
    }
    // Checking in was the player's word that they would come.
    if (isNew && inTournament(wanted.setup)) return go(remember(wanted));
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
  }
  matches.watch(draw);
  addEventListener("hashchange", draw);
}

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
    const isJoined =
      was?.waitReason === "WAIT_REASON_PARTNER_NOT_QUEUED" &&
      status.waitReason === "WAIT_REASON_NO_OPPONENTS";
    if (isJoined && status.partnerId === was.partnerId) {
      fetchName(status.partnerId).then((name) =>
        toast(`${name} ${DEEDS.NOTICE_KIND_INVITATION_ACCEPTED}`),
      );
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
