/** The dialog in which a table's terms are chosen. A choice is kept once it has been played. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { contacts } from "../api/notifications.js";
import { findRoom } from "../api/own-room.js";
import { myId } from "../api/session.js";
import { newId } from "../api/transport.js";
import { hasPartners } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { Saved, Store } from "../store.js";
import { choice, form, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { shownName } from "../ui/person.js";
import { BOT_LEVELS } from "../ui/words.js";
import { costOfLeaving, costToHeldSeat, queueUnlessCostly } from "./costs.js";
import { playable, rulesFields } from "./rules-form.js";
import { playSolo } from "./seats.js";

export const CLOCKS = [10, 20, 45, 120];

export const botLevel = new Saved(
  "bot-level",
  /** @type {Api.game.BotLevel} */ ("BOT_LEVEL_NORMAL"),
);
/** By game. */
export const chosenRules = new Saved("rules", /** @type {Record<string, Api.game.Rules>} */ ({}));
/** By game. */
const rankedWishes = new Saved(
  "ranked",
  /** @type {Record<string, Omit<Api.lobby.JoinQueueRequest, "requestId"> | undefined>} */ ({}),
);

/** @param {Api.game.Game} game */
export const rulesFor = (game) => playable(game, chosenRules.value[game] ?? {});

/** @param {Api.game.Rules} rules */
const keep = (rules) => chosenRules.set({ ...chosenRules.value, [rules.game]: rules });

/**
 * @param {string} title
 * @param {import("../ui/dom.js").Child} fields
 * @param {string} action
 * @param {() => unknown} submit
 */
const termsDialog = (title, fields, action, submit) =>
  openDialog(title, form(fields, action, submit, "stack terms"));

/** @param {Api.game.Game} game */
export function chooseSolo(game) {
  const draft = new Store(rulesFor(game));
  let level = botLevel.value;
  const bots = choice(t("Bots"), BOT_LEVELS, level, (chosen) => (level = chosen));
  termsDialog(titleOf({ game }), rulesFields(draft, bots), t("Deal"), () => {
    keep(draft.value);
    botLevel.set(level);
    return playSolo(draft.value, level);
  });
}

/** @param {Api.game.Game} game */
export function chooseRanked(game) {
  const last = rankedWishes.value[game];
  const draft = new Store(playable(game, last?.rules ?? rulesFor(game), true));
  let declineBots = last?.declineBots ?? false;
  const friends = contacts.value.friends.filter((friend) => friend.online);
  const partner = h(
    "select",
    h("option", { value: "" }, t("Anyone")),
    friends.map(({ profile }) => {
      const value = profile.playerId;
      return h("option", { value, selected: value === last?.partnerId }, shownName(profile));
    }),
  );
  const partnerField = h("label.field", h("span", t("Partner")), partner);
  draft.watch((rules) => (partnerField.hidden = !hasPartners(rules) || !friends.length));
  const company = [
    partnerField,
    toggle(t("Let bots fill the table after a wait"), !declineBots, (on) => (declineBots = !on)),
  ];
  const fields = [
    h("p.quiet", t("Play people of your own strength, and climb the rankings.")),
    ...rulesFields(draft, company, true),
  ];
  termsDialog(`${titleOf({ game })} · ${t("Ranked")}`, fields, t("Find a match"), () => {
    const rules = draft.value;
    const wish = { rules, declineBots, partnerId: hasPartners(rules) ? partner.value : "" };
    rankedWishes.set({ ...rankedWishes.value, [game]: wish });
    return queueUnlessCostly(wish);
  });
}

/**
 * A player is in one room at a time, and its link may have been shared already.
 * @param {Api.game.Game} game
 */
export async function openRoom(game) {
  const [room, heldSeat] = await Promise.all([findRoom(), costToHeldSeat()]);
  if (room?.hostId === myId() && room.rules.game === game) return go(`room/${room.roomId}`);
  const costs = [room ? costOfLeaving(room) : "", heldSeat];
  if (costs.some(Boolean) && !(await agrees(t("Open a new table?"), costs, t("New table")))) return;
  const request = { requestId: newId(), rules: rulesFor(game) };
  go(`room/${(await call("lobby.RoomService/OpenRoom", request)).room.roomId}`);
}

/** @param {Api.lobby.Room} room */
export function changeRoom(room) {
  const draft = new Store(playable(room.rules.game, room.rules));
  const change = { roomId: room.roomId, settings: { ...room.settings }, public: room.public };
  const { settings } = change;
  const clocks = CLOCKS.map((n) => /** @type {const} */ ([`${n}s`, t("{n} s", { n })]));
  const others = [
    choice(t("Time for a move"), clocks, settings.turnClock, (n) => (settings.turnClock = n)),
    toggle(t("List it among the open tables"), room.public, (on) => (change.public = on)),
    toggle(t("Let others watch"), settings.allowSpectators, (on) => {
      settings.allowSpectators = on;
    }),
  ];
  const save = async () => {
    await call("lobby.RoomService/UpdateRoom", { ...change, rules: draft.value });
    keep(draft.value);
    dialog.close();
  };
  const dialog = termsDialog(t("Table options"), rulesFields(draft, others), t("Save"), save);
}
