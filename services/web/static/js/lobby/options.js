/** The dialogs in which a table's rules are chosen. The last choice for each game is kept. */

import { call } from "../api/calls.js";
import { contacts } from "../api/notifications.js";
import { newId } from "../api/transport.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { Saved } from "../store.js";
import { choice, form, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { BOT_LEVELS, GAMES, hasPartners, isDeberc, TARGETS } from "../ui/words.js";
import { joinQueue, playSolo } from "./seats.js";

export const botLevel = new Saved(
  "bot-level",
  /** @type {Api.game.BotLevel} */ ("BOT_LEVEL_NORMAL"),
);
export const chosenRules = new Saved("rules", /** @type {Record<string, Api.game.Rules>} */ ({}));

/**
 * @param {Api.game.Game} game
 * @returns {Api.game.Rules}
 */
export function rulesFor(game) {
  const usual = { game, seats: 4, partners: true, forcedDealer: false, alwaysOvertrump: false };
  const chosen = /** @type {Partial<Api.game.Rules>} */ (chosenRules.value[game]);
  return { ...usual, target: "TARGET_501", ...chosen };
}

/** @param {Api.game.Rules} rules */
const keep = (rules) => chosenRules.set({ ...chosenRules.value, [rules.game]: rules });

/** @param {Api.game.Rules} rules Changed in place, as by `houseRules`. */
function tableFields(rules) {
  const counts = [2, 3, 4].map((count) => /** @type {const} */ ([count, count]));
  return [
    choice(t("Players"), counts, rules.seats, (seats) => (rules.seats = seats)),
    isDeberc(rules) &&
      choice(t("Length"), TARGETS, rules.target, (target) => (rules.target = target)),
  ];
}

/** @param {Api.game.Rules} rules */
function houseRules(rules) {
  if (!isDeberc(rules)) return null;
  return h(
    "details",
    h("summary", t("House rules")),
    toggle(
      t("Four players form two pairs"),
      rules.partners !== false,
      (on) => (rules.partners = on),
    ),
    toggle(
      t("The dealer must choose trump"),
      rules.forcedDealer,
      (on) => (rules.forcedDealer = on),
    ),
    toggle(t("Always overtrump"), rules.alwaysOvertrump, (on) => (rules.alwaysOvertrump = on)),
  );
}

/** @param {Api.game.Game} game */
export function chooseSolo(game) {
  const rules = rulesFor(game);
  const level = choice(t("Bots"), BOT_LEVELS, botLevel.value, (value) => botLevel.set(value));
  const start = () => {
    keep(rules);
    return playSolo(rules, botLevel.value);
  };
  openDialog(GAMES[game], form([tableFields(rules), level, houseRules(rules)], t("Deal"), start));
}

/** @param {Api.game.Game} game */
export function chooseRanked(game) {
  const rules = { ...rulesFor(game), partners: true, forcedDealer: false, alwaysOvertrump: false };
  if (!isDeberc(rules)) rules.seats = 4;
  let declineBots = false;
  const friends = contacts.value.friends.filter((friend) => friend.online);
  const partner = h(
    "select",
    h("option", { value: "" }, t("Anyone")),
    friends.map(({ profile }) => h("option", { value: profile.playerId }, profile.name)),
  );
  const partnerField = h("label.field", h("span", t("Partner")), partner);
  const fields = [
    h("p.quiet", t("Play people of your own strength, and climb the rankings.")),
    isDeberc(rules) && tableFields(rules),
    partnerField,
    toggle(t("Let bots fill the table after a wait"), true, (on) => (declineBots = !on)),
  ];
  const queue = () =>
    joinQueue({ rules, declineBots, partnerId: hasPartners(rules) ? partner.value : "" });
  const dialog = openDialog(
    `${GAMES[game]} · ${t("Ranked")}`,
    form(fields, t("Find a match"), queue),
  );
  const offerPartner = () => (partnerField.hidden = !hasPartners(rules) || !friends.length);
  dialog.addEventListener("change", offerPartner);
  offerPartner();
}

/** @param {Api.game.Game} game */
export async function openRoom(game) {
  const request = { requestId: newId(), rules: rulesFor(game) };
  go(`room/${(await call("lobby.RoomService/OpenRoom", request)).room.roomId}`);
}

/** @param {Api.lobby.Room} room */
export function changeRoom(room) {
  const rules = { ...room.rules };
  const change = {
    roomId: room.roomId,
    rules,
    settings: { ...room.settings },
    public: room.public,
  };
  const clocks = [10, 20, 45, 120].map((n) => /** @type {const} */ ([`${n}s`, t("{n} s", { n })]));
  const fields = [
    tableFields(rules),
    choice(t("Time for a move"), clocks, change.settings.turnClock, (value) => {
      change.settings.turnClock = value;
    }),
    toggle(t("List it among the open tables"), room.public, (on) => (change.public = on)),
    toggle(t("Let others watch"), room.settings.allowSpectators, (on) => {
      change.settings.allowSpectators = on;
    }),
    houseRules(rules),
  ];
  const save = async () => {
    await call("lobby.RoomService/UpdateRoom", change);
    keep(rules);
    dialog.close();
  };
  const dialog = openDialog(t("Table options"), form(fields, t("Save"), save));
}
