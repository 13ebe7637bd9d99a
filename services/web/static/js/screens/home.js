import { agrees } from "../account/asking.js";
import { account, isGuest } from "../api/account.js";
import { call } from "../api/calls.js";
import { contacts, invitations, matches, queueStatus } from "../api/notifications.js";
import { ignoring } from "../api/transport.js";
import { cardImage } from "../art/cards.js";
import { describeRules, describeTable, houseRuleChips } from "../games/describing.js";
import { drawingOf } from "../games/drawings.js";
import { games, titleOf } from "../games/terms.js";
import { dateAndTime, t } from "../i18n.js";
import {
  botLevel,
  chooseRanked,
  chooseSolo,
  chosenRules,
  openRoom,
  rulesFor,
} from "../lobby/options.js";
import { isLive, note, playSolo, remember } from "../lobby/seats.js";
import { accept, decline, isTimed } from "../lobby/summons.js";
import { go } from "../router.js";
import { button, form, iconButton, panel } from "../ui/controls.js";
import { h, redraw, set } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { personRow } from "../ui/person.js";
import { BOT_LEVELS, labelOf, MODES } from "../ui/words.js";

const OPEN_TABLES_EVERY_MS = 5000;
const MATCHES_SHOWN = 4;

/** @type {import("../router.js").Screen} */
export function home(_, left) {
  const signIn = h("a.sign-in", { href: "#/sign-in" }, t("Sign in"));
  account.watch(() => set(signIn, { hidden: !isGuest() }), left);
  return h(
    "div.page.home",
    h(
      "div.welcome",
      h("h1", t("Pull up a chair")),
      h("p", t("Two classic trick-taking games. No sign-up needed."), " ", signIn),
    ),
    waitingForYou(left),
    gameCards(left),
    h("div.columns", openTables(left), friendsOnline(left)),
  );
}

/** @param {AbortSignal} left */
function gameCards(left) {
  const cards = h("div.games");
  // Another tab may choose other rules.
  const draw = () => redraw(cards, games().map(gameCard));
  for (const store of [chosenRules, botLevel]) store.watch(draw, left);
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
  /** @type {Api.lobby.Room | undefined} */
  let room;
  /** @type {(rules: Api.game.Rules, detail: string, path: () => string, more?: Node | false) => HTMLElement} */
  const resumable = (rules, detail, path, more) =>
    h(
      "li.row",
      h("span.tile", { "data-game": rules.game }, icon("cards")),
      h("div.grow", h("b", titleOf(rules)), h("small", `${detail} · ${describeRules(rules)}`)),
      button(t("Continue"), () => go(path()), { class: "small primary" }),
      more,
    );
  /** @param {Api.lobby.Assignment} seat */
  function matchRow(seat) {
    const { setup, startedAt } = seat;
    const detail = [MODES[setup.mode], startedAt && dateAndTime(startedAt)];
    const end = () => discard(seat).then(draw);
    const ending = !isTimed(seat) && iconButton("close", t("End the match"), end);
    return resumable(setup.rules, detail.filter(Boolean).join(" · "), () => remember(seat), ending);
  }
  let most = MATCHES_SHOWN;
  const showAll = () => {
    most = Infinity;
    draw();
  };
  const draw = () => {
    const queue = queueStatus.value;
    // A match with a clock cannot wait behind the others.
    const live = (matches.value ?? []).filter(isLive);
    live.sort((a, b) => Number(isTimed(b)) - Number(isTimed(a)));
    const all = t("All unfinished matches: {n}", { n: live.length });
    redraw(
      list,
      invitations.value.map(invitationRow),
      live.slice(0, most).map(matchRow),
      live.length > most && h("li.row", button(all, showAll, { class: "small grow" })),
      room &&
        !isLive(room.assignment) &&
        resumable(room.rules, t("Table {code}", { code: room.code }), () => `room/${room?.roomId}`),
      queue?.state === "QUEUE_STATE_WAITING" &&
        resumable(queue.rules, t("Finding a match"), () => "queue"),
    );
  };
  for (const store of [invitations, matches, queueStatus]) store.watch(draw, left);
  call("lobby.RoomService/GetRoom").then((answer) => {
    room = answer.room;
    draw();
  }, ignoring());
  return list;
}

/** @param {Api.lobby.Assignment} seat */
async function discard(seat) {
  const cost = t("It ends unfinished, and cannot be taken up again.");
  if (!(await agrees(t("End the match"), [cost], t("End the match"), "danger"))) return;
  await call("table.TableService/Leave", { matchId: seat.matchId });
  remember(seat);
  note(seat.matchId, { ended: true });
}

/** @param {Api.lobby.Invitation} invitation */
function invitationRow(invitation) {
  const { sender, rules, roomId } = invitation;
  return personRow(
    sender.playerId,
    `${t("Invitation")}: ${titleOf(rules)} · ${describeRules(rules)}`,
    button(t("Join"), () => accept(invitation), { class: "small primary" }),
    roomId && iconButton("close", t("Decline"), () => decline(invitation)),
  );
}

/** @param {AbortSignal} left */
function openTables(left) {
  const list = h("ul.rows", { "data-empty": t("No table is open just now.") });
  let shown = "";
  async function refresh() {
    if (document.hidden) return;
    const answer = await call("lobby.RoomService/ListOpenRooms").catch(ignoring());
    if (!answer || JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    redraw(list, answer.rooms.map(openTableRow));
  }
  refresh();
  const timer = setInterval(refresh, OPEN_TABLES_EVERY_MS);
  left.addEventListener("abort", () => clearInterval(timer));

  const label = t("Table code");
  const code = h("input", {
    name: "code",
    required: true,
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "characters",
  });
  // A whole link may be pasted in place of its code.
  const typed = () => code.value.trim().split("/").findLast(Boolean) ?? "";
  const join = () => go(`join/${encodeURIComponent(typed())}`);
  return panel(t("Open tables"), list, form(code, t("Join"), join, "inline"));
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

/** @param {AbortSignal} left */
function friendsOnline(left) {
  const list = h("ul.rows", { "data-empty": t("None of your friends is here just now.") });
  contacts.watch(({ friends }) => {
    const online = friends.filter((friend) => friend.online);
    const row = (/** @type {Api.lobby.Friend} */ { profile }) =>
      personRow(profile.playerId, h("span.online", t("Online")));
    redraw(list, online.map(row));
  }, left);
  const add = h("a.button", { href: "#/friends" }, icon("plus"), t("Add a friend"));
  return panel(t("Friends"), list, add);
}
