import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { inbox } from "../api/notifications.js";
import { findRoom, ownRoom } from "../api/own-room.js";
import { myId } from "../api/session.js";
import { describeTable, houseRuleChips } from "../games/describing.js";
import { hasPartners } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { costOfLeaving } from "../lobby/costs.js";
import { describeNotice } from "../lobby/inbox.js";
import { inviteFriends } from "../lobby/inviting.js";
import { botLevel, changeRoom } from "../lobby/options.js";
import { othersIn, seatOf } from "../lobby/room-news.js";
import { isLive, ownSeat, remember } from "../lobby/seats.js";
import { go, redirect, showAgain } from "../router.js";
import { roomChat } from "../talk/in-room.js";
import { button, iconButton, notice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameOf, nameText, nameWithMenu } from "../ui/person.js";
import { REASONS } from "../ui/refusals.js";
import { howToPlay } from "../ui/rules.js";
import { linkToShare } from "../ui/sharing.js";
import { betweenPresses } from "../ui/slips.js";
import { BOT_LEVELS, labelOf, MODES } from "../ui/words.js";

const USUAL_SEVEN_SECONDS = 3;
const USUAL_BOT_SECONDS = 0.8;
/** Long enough that a press which was meant for the old terms does not agree to the new. */
const READING_MS = 1000;

/** @type {Record<string, string>} */
const LAPSES = {
  LAPSE_TERMS_CHANGED: t("The host has changed the terms. Look them over first."),
  LAPSE_SEATED_ELSEWHERE: t("Another match took you, so you are no longer ready here."),
};

/** @type {import("../router.js").Screen} */
export async function room(roomId, left) {
  const first = await findRoom(roomId);
  if (!first) return outside(roomId, left);
  const table = h("section.game.room");
  const chat = roomChat(roomId, left);
  let shown = "";
  let terms = { shown: "", readBy: 0 };
  let isLeaving = false;
  /** @param {Api.lobby.Room} room */
  function draw(room) {
    const lapse = LAPSES[ownSeat(room)?.lapse ?? ""];
    table.dataset.game = room.rules.game;
    redraw(
      table,
      heading(room, chat.opener),
      houseRuleChips(room.rules),
      lapse && h("p.pill.gold", { role: "alert" }, lapse),
      h(
        "ul.chairs",
        room.seats.map((_, seat) => chair(room, seat)),
      ),
      actions(room, terms.readBy),
      h("small.hindrance", hindrance(room)),
    );
  }
  ownRoom.watch((room) => {
    if (room?.roomId !== roomId) return isLeaving || queueMicrotask(showAgain);
    if (isLive(room.assignment)) redirect(remember(room.assignment));
    if (JSON.stringify(room) === shown) return;
    shown = JSON.stringify(room);
    if (room.terms !== terms.shown) {
      terms = { shown: room.terms, readBy: terms.shown ? Date.now() + READING_MS : 0 };
    }
    // Building the new heading already takes the chat's button out of the old one.
    betweenPresses(() => draw(room));
  }, left);
  const leave = async () => {
    const room = ownRoom.value ?? first;
    const label = t("Leave the table");
    const closes = !othersIn(room).length;
    if (closes && !(await agrees(label, [costOfLeaving(room)], t("Close the table"), "danger")))
      return;
    isLeaving = true;
    await call("lobby.RoomService/LeaveRoom", { roomId }).finally(() => (isLeaving = false));
    go("");
  };
  return h(
    "div.page.gathering",
    h("div.stack", table, sharing(first), h("div.actions", button(t("Leave the table"), leave))),
    chat.element,
  );
}

/**
 * For someone who is not in the room, with the reason if the lobby has one.
 * @param {string} roomId
 * @param {AbortSignal} left
 */
function outside(roomId, left) {
  const page = h("div.page.narrow");
  inbox.watch(({ notices }) => {
    const kick = notices.find(
      (each) => each.roomId === roomId && each.kind === "NOTICE_KIND_KICKED",
    );
    const words = kick ? describeNotice(kick) : REASONS.ROOM_NOT_FOUND;
    const home = h("a.button", { href: "#/" }, t("Home"));
    redraw(page, h("h1.unseen", t("With friends")), notice("alert", words, home));
  }, left);
  return page;
}

/** @param {Api.lobby.Room} room */
const isHost = (room) => room.hostId === myId();

/**
 * @param {Api.lobby.Room} room
 * @param {HTMLElement} toChat
 */
function heading(room, toChat) {
  const { rules, settings } = room;
  const seven = Number.parseFloat(settings.sevenWindow);
  const pace = Number.parseFloat(settings.botPace);
  const facts = [
    MODES[room.public ? "MODE_PUBLIC" : "MODE_PRIVATE"],
    describeTable(rules),
    t("{n} s", { n: Number.parseFloat(settings.turnClock) }),
    seven !== USUAL_SEVEN_SECONDS && t("{n} s for the seven", { n: seven }),
    pace !== USUAL_BOT_SECONDS && t("{n} s for a bot", { n: pace }),
    settings.allowSpectators && t("Open to spectators"),
  ].filter(Boolean);
  return h(
    "header",
    h("div.grow", h("h1", titleOf(rules)), h("p", facts.join(" · "))),
    toChat,
    iconButton("book", t("How to play"), () => openDialog(t("How to play"), howToPlay(rules))),
    isHost(room) && iconButton("sliders", t("Table options"), () => changeRoom(room)),
  );
}

/**
 * @param {Api.lobby.Room} room
 * @param {number} seat
 */
function chair(room, seat) {
  const { roomId } = room;
  const { occupant } = room.seats[seat];
  const side = { "data-side": hasPartners(room.rules) && seat % 2 };
  const title = t("Pair {n}", { n: (seat % 2) + 1 });
  const pair = hasPartners(room.rules) && h("span.pair", { role: "img", title }, (seat % 2) + 1);
  const small = { class: "small" };
  if (!occupant) {
    const addBot = () => call("lobby.RoomService/SetBot", { roomId, seat, level: botLevel.value });
    return h(
      "li.chair.empty",
      side,
      pair,
      h("span.avatar", icon("plus")),
      button(t("Sit here"), () => call("lobby.RoomService/TakeSeat", { roomId, seat }), small),
      isHost(room) && button(t("Add a bot"), addBot, small),
    );
  }
  const { playerId, bot } = occupant;
  const remove = () =>
    playerId ? kick(roomId, playerId) : call("lobby.RoomService/SetBot", { roomId, seat });
  return h(
    "li.chair",
    { ...side, "data-player": playerId },
    pair,
    h("div.portrait", avatarOf(occupant, seat)),
    nameWithMenu(occupant, seat),
    h("small", bot ? `${t("bot")} · ${labelOf(BOT_LEVELS, bot)}` : standing(room, seat)),
    isHost(room) && playerId !== myId() && iconButton("close", t("Remove"), remove, "small"),
  );
}

/**
 * @param {Api.lobby.Room} room
 * @param {number} seat
 */
function standing({ seats, hostId, round, state }, seat) {
  const { occupant, ready, lapse, away } = seats[seat];
  const host = occupant.playerId === hostId && t("Host");
  const states = [
    away && t("Away"),
    lapse === "LAPSE_SEATED_ELSEWHERE" && t("Called to another match"),
    ready && round > 0 && t("Wants a rematch"),
    ready ? !host && t("Ready") : state === "ROOM_STATE_WAITING" && t("Not ready"),
  ];
  return [host, states.find(Boolean)].filter(Boolean).join(" · ");
}

/**
 * @param {string} roomId
 * @param {string} playerId
 */
async function kick(roomId, playerId) {
  const question = t("Remove {name} from the table?", { name: nameText({ playerId }) });
  const cost = t("They are told, and can come back only if the host invites them as a friend.");
  if (!(await agrees(question, [cost], t("Remove"), "danger"))) return;
  await call("lobby.RoomService/Kick", { roomId, playerId });
}

/**
 * What keeps the next match from starting, apart from the viewer.
 * @param {Api.lobby.Room} room
 */
function hindrance(room) {
  if (room.state !== "ROOM_STATE_WAITING") return null;
  if (seatOf(room, room.hostId)?.away) {
    return t("The host is away, and no match starts until they are back.");
  }
  const unready = othersIn(room).filter((playerId) => !seatOf(room, playerId)?.ready);
  const names = unready.map((playerId, index) => [index > 0 && ", ", nameOf({ playerId })]);
  if (unready.length) return [t("Not ready"), ": ", ...names];
  const hasGap = room.round > 0 && room.seats.some((seat) => !seat.occupant);
  return hasGap && t("A seat is empty. The host can invite someone, or start with bots.");
}

/**
 * @param {Api.lobby.Room} room
 * @param {number} readBy From when the terms on show can be agreed to.
 */
function actions(room, readBy) {
  const { roomId, matchId, seats, state, hostId, settings, terms } = room;
  const primary = { class: "primary big" };
  if (state === "ROOM_STATE_PLAYING" && settings.allowSpectators) {
    return button([icon("eye"), t("Watch the match")], () => go(`match/${matchId}`), primary);
  }
  if (state !== "ROOM_STATE_WAITING") return h("p.pill", t("A match is under way…"));
  const mine = ownSeat(room);
  const othersAreReady = seats.every((seat) => seat === mine || !seat.occupant || seat.ready);
  if (!mine?.ready && !(isHost(room) && othersAreReady)) {
    const agree = () => call("lobby.RoomService/Agree", { roomId, matchId, terms });
    const ready = button(t("I'm ready"), agree, { ...primary, disabled: Date.now() < readBy });
    if (ready.disabled) setTimeout(() => (ready.disabled = false), readBy - Date.now());
    return ready;
  }
  if (!othersAreReady) return h("p.pill", t("Waiting for the others…"));
  if (hostId !== myId()) return h("p.pill", t("Waiting for the host to start…"));
  const start = () =>
    call("lobby.RoomService/StartRoom", {
      roomId,
      fillWithBots: botLevel.value,
    });
  const full = seats.every((seat) => seat.occupant);
  return button([icon("play"), full ? t("Start") : t("Start with bots")], start, primary);
}

/** @param {Api.lobby.Room} room */
function sharing({ roomId, code }) {
  const invite = iconButton("people", t("Invite a friend"), () => inviteFriends(roomId));
  return h(
    "section.panel",
    h("header", h("h2.grow", t("Invite people")), h("b.code", { title: t("Table code") }, code)),
    linkToShare(`join/${code}`, t("Link to this table"), invite),
  );
}
