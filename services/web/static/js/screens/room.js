import { call, follow } from "../api/calls.js";
import { contacts } from "../api/notifications.js";
import { myId } from "../api/session.js";
import { describeTable, houseRuleChips } from "../games/describing.js";
import { hasPartners } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { botLevel, changeRoom } from "../lobby/options.js";
import { isLive, ownSeat, remember } from "../lobby/seats.js";
import { go, redirect } from "../router.js";
import { talkPanel } from "../talk/panel.js";
import { button, iconButton, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameOf, personRow } from "../ui/person.js";
import { howToPlay } from "../ui/rules.js";
import { linkToShare } from "../ui/sharing.js";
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

/** Where a shared link leads. @type {import("../router.js").Screen} */
export async function join(code) {
  const answer = await call("lobby.RoomService/JoinRoom", { code: decodeURIComponent(code) });
  redirect(`room/${answer.room.roomId}`);
  return h("div");
}

/** @type {import("../router.js").Screen} */
export async function room(roomId, left) {
  const table = h("section.game.room");
  let shown = "";
  let terms = { shown: "", readBy: 0 };
  /** @param {{room: Api.lobby.Room}} news */
  function receive({ room }) {
    if (isLive(room.assignment)) redirect(remember(room.assignment));
    if (JSON.stringify(room) === shown) return;
    shown = JSON.stringify(room);
    if (room.terms !== terms.shown) {
      terms = { shown: room.terms, readBy: terms.shown ? Date.now() + READING_MS : 0 };
    }
    const lapse = LAPSES[ownSeat(room)?.lapse ?? ""];
    table.dataset.game = room.rules.game;
    redraw(
      table,
      heading(room),
      houseRuleChips(room.rules),
      lapse && h("p.pill.gold", { role: "alert" }, lapse),
      h(
        "ul.chairs",
        room.seats.map((_, seat) => chair(room, seat)),
      ),
      actions(room, terms.readBy),
    );
  }
  const first = await call("lobby.RoomService/GetRoom", { roomId });
  receive(first);
  follow(
    "lobby.RoomService/WatchRoom",
    { open: (stream) => stream.send({ roomId }), receive },
    left,
  ).catch((refusal) => {
    redirect("");
    if (!table.dataset.leaving) throw refusal;
  });
  const leave = async () => {
    table.dataset.leaving = "true";
    await call("lobby.RoomService/LeaveRoom", { roomId });
    go("");
  };
  return h(
    "div.page.gathering",
    h(
      "div.stack",
      table,
      sharing(first.room),
      h("div.actions", button(t("Leave the table"), leave)),
    ),
    panel(t("Chat"), talkPanel(roomId, left)),
  );
}

/** @param {Api.lobby.Room} room */
const isHost = (room) => room.hostId === myId();

/** @param {Api.lobby.Room} room */
function heading(room) {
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
  const { occupant, ready, lapse } = room.seats[seat];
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
    bot
      ? call("lobby.RoomService/SetBot", { roomId, seat })
      : call("lobby.RoomService/Kick", { roomId, playerId });
  const unready =
    lapse === "LAPSE_SEATED_ELSEWHERE" ? t("Called to another match") : t("Not ready");
  const isHosting = playerId === room.hostId && !(lapse in LAPSES);
  const standing = isHosting ? t("Host") : ready ? t("Ready") : unready;
  return h(
    "li.chair",
    { ...side, "data-player": playerId },
    pair,
    h("div.portrait", avatarOf(occupant, seat)),
    nameOf(occupant, seat),
    h("small", bot ? `${t("bot")} · ${labelOf(BOT_LEVELS, bot)}` : standing),
    isHost(room) && playerId !== myId() && iconButton("close", t("Remove"), remove, "small"),
  );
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

/** @param {string} roomId */
function inviteFriends(roomId) {
  const rows = contacts.value.friends.map(({ profile: { playerId }, online }) => {
    const send = async () => {
      await call("lobby.SocialService/Invite", { roomId, playerId });
      invite.replaceWith(h("span.chip.good", icon("check"), t("Invited")));
    };
    const invite = button(t("Invite"), send, { class: "small primary" });
    return personRow(playerId, online && h("span.online", t("Online")), invite);
  });
  openDialog(
    t("Invite a friend"),
    h("ul.rows", { "data-empty": t("You have no friends here yet.") }, rows),
  );
}
