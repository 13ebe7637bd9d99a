/** A seat's occupant, person or bot, as a name and a picture. */

import { avatarSvg, nameIn, profileOf } from "../api/people.js";
import { BOT_FACES } from "../art/bots.js";
import { t } from "../i18n.js";
import { h, svgUrl } from "./dom.js";

const BOT_NAMES = [t("Cat"), t("Fox"), t("Owl"), t("Bear")];
const BLANK = svgUrl('<svg xmlns="http://www.w3.org/2000/svg"/>');

/**
 * The server names guests in English.
 * @param {Api.lobby.Profile | null} profile
 */
export const shownName = (profile) => nameIn(profile).replace(/^Guest(?= \d{8}$)/, t("Guest"));

/**
 * The server's form of a name that was shown in any of the client's languages.
 * @param {string} typed
 */
export function registeredName(typed) {
  const [, word, digits] = typed.trim().match(/^(\S+)\s+(\d{8})$/) ?? [];
  return /^(guest|гість|гость)$/i.test(word ?? "") ? `Guest ${digits}` : typed;
}

/**
 * @param {Api.game.Occupant} occupant
 * @param {number} seat Gives a bot its character.
 */
export function nameText({ bot, playerId }, seat = 0) {
  if (bot) return BOT_NAMES[seat];
  if (playerId) return shownName(profileOf(playerId).value);
  // A shared match does not say who the others were.
  return playerId === undefined ? t("Player {n}", { n: seat + 1 }) : t("Former player");
}

/**
 * For a text that cannot fill itself in later.
 * @param {string} playerId
 * @returns {Promise<string>}
 */
export const fetchName = (playerId) =>
  new Promise((resolve) => once(profileOf(playerId), (profile) => resolve(shownName(profile))));

/**
 * A name that fills itself in. `<bdi>` keeps a right-to-left one from reordering its neighbours.
 * @param {Api.game.Occupant} occupant
 * @param {number} seat
 */
export function nameOf(occupant, seat = 0) {
  const element = h("bdi.name", nameText(occupant, seat));
  if (occupant.playerId) {
    once(profileOf(occupant.playerId), (profile) => element.replaceChildren(shownName(profile)));
  }
  return element;
}

/** @param {string} playerId */
export async function openPlayerMenu(playerId) {
  (await import("../lobby/player-menu.js")).playerMenu(playerId);
}

/**
 * A name that opens its player's menu. As a link, it also opens the profile in a new tab.
 * @param {Api.game.Occupant} occupant
 * @param {number} seat
 */
export function nameWithMenu(occupant, seat = 0) {
  const [{ playerId }, name] = [occupant, nameOf(occupant, seat)];
  if (!playerId) return name;
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openPlayerMenu(String(playerId));
  }
  name.removeAttribute("class");
  return h("a.name", { href: `#/profile/${playerId}`, "aria-haspopup": "dialog", onclick }, name);
}

/**
 * @param {Api.game.Occupant} occupant
 * @param {number} seat
 */
export function avatarOf({ bot, playerId }, seat = 0) {
  const image = h("img.avatar", { alt: "", src: bot ? BOT_FACES[seat] : BLANK });
  if (playerId) once(profileOf(playerId), ({ avatar }) => draw(image, avatar));
  return image;
}

/** @param {number} number */
export function avatarNumbered(number) {
  const image = h("img.avatar", { alt: "", src: BLANK });
  draw(image, number);
  return image;
}

/**
 * @param {HTMLImageElement} image
 * @param {number} number
 */
function draw(image, number) {
  if (number) once(avatarSvg(number), (source) => image.setAttribute("src", svgUrl(source)));
}

/**
 * @template T
 * @param {import("../store.js").Store<T>} store
 * @param {(value: NonNullable<T>) => void} use
 */
function once(store, use) {
  const used = new AbortController();
  store.watch((value) => {
    if (!value) return;
    used.abort();
    use(value);
  }, used.signal);
}

/**
 * A line of a list about one player.
 * @param {string} playerId
 * @param {import("./dom.js").Child} detail
 * @param {import("./dom.js").Child[]} actions
 */
export function personRow(playerId, detail, ...actions) {
  const text = h("div.grow", nameWithMenu({ playerId }), detail && h("small", detail));
  return h("li.row", avatarOf({ playerId }), text, ...actions);
}
