import { account, isGuest } from "../api/account.js";
import { call } from "../api/calls.js";
import { contacts, inbox, matches, queueStatus } from "../api/notifications.js";
import { findRoom, ownRoom } from "../api/own-room.js";
import { ignoring } from "../api/transport.js";
import { cardImage } from "../art/cards.js";
import { describeRules, describeTable, houseRuleChips } from "../games/describing.js";
import { drawingOf } from "../games/drawings.js";
import { games, titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { isTimed } from "../lobby/costs.js";
import { guidedOffer, knownGames } from "../lobby/guided.js";
import { invitationRow } from "../lobby/inbox.js";
import {
  botLevel,
  chooseRanked,
  chooseSolo,
  chosenRules,
  openRoom,
  rulesFor,
} from "../lobby/options.js";
import { othersIn, wantsRematch } from "../lobby/room-news.js";
import { isLive, playSolo } from "../lobby/seats.js";
import { matchRow, resumable } from "../lobby/unfinished.js";
import { go, repeatUntil } from "../router.js";
import { tellOfBadges } from "../seasons/news.js";
import { button, codeForm, iconButton, panel } from "../ui/controls.js";
import { h, redraw, set } from "../ui/dom.js";
import { failure, loadInto } from "../ui/failure.js";
import { icon } from "../ui/icons.js";
import { personRow } from "../ui/person.js";
import { BOT_LEVELS, labelOf } from "../ui/words.js";

const OPEN_TABLES_EVERY_MS = 5000;
const MATCHES_SHOWN = 4;

/** @type {import("../router.js").Screen} */
export function home(_, left) {
  const signIn = h("a.sign-in", { href: "#/sign-in" }, t("Sign in"));
  account.watch(() => set(signIn, { hidden: !isGuest() }), left);
  tellOfBadges(left);
  return h(
    "div.page.home",
    h(
      "div.welcome",
      h("h1", t("Pull up a chair")),
      h("p", t("Two classic trick-taking games. No sign-up needed."), " ", signIn),
    ),
    waitingForYou(left),
    gameCards(left),
    dailyContests(),
    h("div.columns", openTables(left), tournaments(left), friendsOnline(left)),
  );
}

function dailyContests() {
  const rows = h("div.daily-rows");
  loadInto(rows, async () => (await import("../daily/home.js")).todaysRows());
  return panel(t("Daily contest"), rows);
}

/** @param {AbortSignal} left */
function gameCards(left) {
  const cards = h("div.games");
  // Another tab may choose other rules.
  const draw = () => redraw(cards, games().map(gameCard));
  for (const store of [chosenRules, botLevel, knownGames]) store.watch(draw, left);
  return cards;
}

/** @param {Api.game.GameTerms} terms */
function gameCard({ game }) {
  const rules = rulesFor(game);
  const { cover, pitch } = drawingOf(rules);
  const solo = h(
    "span",
    t("Play the bots"),
    h("small", `${describeTable(rules)} · ${labelOf(BOT_LEVELS, botLevel.value)}`),
  );
  const art = cover.map((card, index) => cardImage(card, { alt: "", "--index": index }));
  return h(
    "section.game",
    { "data-game": game, "aria-label": titleOf(rules) },
    h("div.pitch", h("div", h("h2", titleOf(rules)), h("p", pitch)), h("div.art", art)),
    guidedOffer(game),
    houseRuleChips(rules),
    h(
      "div.ways",
      button([icon("play"), solo], () => playSolo(rules, botLevel.value), { class: "primary big" }),
      iconButton("sliders", t("Options"), () => chooseSolo(game), "big"),
    ),
    h(
      "div.ways",
      button([icon("trophy"), t("Ranked")], () => chooseRanked(game)),
      button([icon("people"), t("With friends")], () => openRoom(game)),
    ),
  );
}

/**
 * Invitations, matches in progress, and a place in a room or in the queue.
 * @param {AbortSignal} left
 */
function waitingForYou(left) {
  const list = h("ul.rows.waiting");
  /** By match id, so that a redraw does not ask for their scores again. */
  const rows = new Map();
  /** @param {Api.lobby.Assignment} seat */
  function keptRow(seat) {
    if (!rows.has(seat.matchId)) rows.set(seat.matchId, matchRow(seat, draw));
    return rows.get(seat.matchId);
  }
  function draw() {
    const [room, queue] = [ownRoom.value, queueStatus.value];
    // A match with a clock cannot wait behind the others.
    const live = (matches.value ?? []).filter(isLive);
    live.sort((a, b) => Number(isTimed(b)) - Number(isTimed(a)));
    const all = h("a.button.small.grow", { href: "#/unfinished" }, t("All unfinished matches"));
    redraw(
      list,
      inbox.value.invitations.map(invitationRow),
      live.slice(0, MATCHES_SHOWN).map(keptRow),
      live.length > MATCHES_SHOWN && h("li.row", all),
      room && !isLive(room.assignment) && roomRow(room),
      queue?.state === "QUEUE_STATE_WAITING" &&
        resumable(queue.rules, t("Finding a match"), () => "queue"),
    );
  }
  for (const store of [inbox, matches, queueStatus, ownRoom]) store.watch(draw, left);
  if (!ownRoom.value) findRoom().catch(ignoring());
  return list;
}

/** @param {Api.lobby.Room} room */
function roomRow(room) {
  const isAsked = othersIn(room).some((playerId) => wantsRematch(room, playerId));
  const state = isAsked && h("div.progress", t("A rematch is on offer."));
  const title = t("Table {code}", { code: room.code });
  return resumable(room.rules, title, () => `room/${room.roomId}`, { state });
}

/** @param {AbortSignal} left */
function openTables(left) {
  const list = h("ul.rows", { "data-empty": t("No table is open just now.") });
  let shown = "";
  async function refresh() {
    if (document.hidden) return;
    const answer = await Promise.all([
      call("lobby.RoomService/ListOpenRooms"),
      call("lobby.PlayService/ListLiveMatches"),
    ]).catch((refusal) => ({ refusal }));
    if (JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    if ("refusal" in answer) redraw(list, h("li", failure(answer.refusal, refresh)));
    else redraw(list, answer[0].rooms.map(openTableRow), answer[1].matches.map(liveMatchRow));
  }
  refresh();
  repeatUntil(left, OPEN_TABLES_EVERY_MS, refresh);

  const join = codeForm(t("Table code"), t("Join"), (code) => go(`join/${code}`));
  return panel(t("Open tables"), list, join);
}

/** @param {Api.lobby.Room} room */
function openTableRow({ hostId, rules, seats, code }) {
  const taken = seats.filter((seat) => seat.occupant).length;
  return personRow(
    hostId,
    `${titleOf(rules)} · ${describeRules(rules)}`,
    h("span.chip", icon("people"), `${taken}/${seats.length}`),
    h("a.button.small", { href: `#/join/${code}` }, t("Join")),
  );
}

/** @param {Api.lobby.LiveMatch} match */
function liveMatchRow({ setup: { matchId, rules, seats } }) {
  return personRow(
    seats.find((seat) => seat.playerId)?.playerId ?? "",
    `${titleOf(rules)} · ${describeRules(rules)}`,
    h("a.button.small", { href: `#/match/${matchId}` }, icon("eye"), t("Watch")),
  );
}

/** @param {AbortSignal} left */
function tournaments(left) {
  const list = h("ul.rows", { "data-empty": t("No public tournament is planned just now.") });
  import("../tournaments/at-home.js").then(({ listUpcoming }) => listUpcoming(list, left));
  const all = h("a.button", { href: "#/tournaments" }, icon("trophy"), t("Find or make one"));
  return panel(t("Tournaments"), list, all);
}

/** @param {AbortSignal} left */
function friendsOnline(left) {
  const list = h("ul.rows", { "data-empty": t("None of your friends is here just now.") });
  // Until the lobby has been heard from, nobody is known to be away.
  matches.watch((heard) => set(list, { hidden: !heard }), left);
  contacts.watch(({ friends }) => {
    const online = friends.filter((friend) => friend.online);
    const row = (/** @type {Api.lobby.Friend} */ { profile }) =>
      personRow(profile.playerId, h("span.online", t("Online")));
    redraw(list, online.map(row));
  }, left);
  const add = h("a.button", { href: "#/friends" }, icon("plus"), t("Add a friend"));
  return panel(t("Friends"), list, add);
}
