/** Card faces, drawn here down to the lettering so that they look the same on every device. */

import { t } from "../i18n.js";
import { h, svgUrl } from "../ui/dom.js";
import { RANKS, SUITS } from "../ui/words.js";
import { courtHalf, FIGURES } from "./courts.js";
import { isRed, SUIT_SHAPES } from "./suits.js";

export const RANK_LETTERS = "789TJQKA";
export const SUIT_LETTERS = "CDHS";

/** Strokes in a box of 30 by 44. @type {Record<string, string>} */
const LETTERING = {
  7: "M2 2h26L11 42",
  8: "M15 2a10 9.300 0 0 0 0 18.600A10 9.300 0 0 0 15 2M15 20.600a12 10.700 0 0 0 0 21.400 12 10.700 0 0 0 0-21.400",
  9: "M27 14a12 12 0 0 0-24 0 12 12 0 0 0 24 0c0 17-6 27-19 28",
  T: "M-3 7l6-5v40M24 2c-13 0-13 40 0 40s13-40 0-40",
  J: "M24 2v29a10.500 11 0 0 1-21 0",
  Q: "M15 2C-3 2-3 41 15 41S33 2 15 2M17 31l13 14",
  K: "M3 2v40M27 2L4 26M13 18l16 24",
  A: "M0 42L15 2l15 40M6 30h18",
};

/** The pips that are repeated upside down, and those that are not. */
const CORNERS = [
  [72, 62],
  [128, 62],
];
const INNER = [
  [72, 114],
  [128, 114],
];
const WAIST = [
  [72, 140],
  [128, 140],
];
/** @type {Record<string, {twice: number[][], once: number[][]}>} */
const PIPS = {
  7: { twice: CORNERS, once: [...WAIST, [100, 101]] },
  8: { twice: [...CORNERS, [100, 101]], once: WAIST },
  9: { twice: [...CORNERS, ...INNER], once: [[100, 140]] },
  T: { twice: [...CORNERS, ...INNER, [100, 88]], once: [] },
};

/** @param {Api.game.Card} card */
export function partsOf(card) {
  return { rank: card["CARD_".length], suit: card["CARD_".length + 1] };
}

/** @param {Api.game.Card} card */
export function suitOf(card) {
  const suit = Object.keys(SUITS)[SUIT_LETTERS.indexOf(partsOf(card).suit)];
  return /** @type {Api.game.Suit} */ (suit);
}

/** @param {Api.game.Card} card */
export function cardName(card) {
  const rank = Object.values(RANKS)[RANK_LETTERS.indexOf(partsOf(card).rank)];
  return t("{rank} of {suit}", { rank, suit: SUITS[suitOf(card)] });
}

/** @param {Api.game.Card} card */
function drawFace(card) {
  const { rank, suit } = partsOf(card);
  const colour = isRed(suit) ? "#d41f35" : "#1d2033";
  /** @type {(x: number, y: number, size: number, fill?: string) => string} */
  const pip = (x, y, size, fill = colour) =>
    `<path d="${SUIT_SHAPES[suit]}" transform="translate(${x} ${y}) scale(${size / 100})" fill="${fill}"/>`;
  /** @param {number[][]} places */
  const pips = (places) => places.map(([x, y]) => pip(x, y, 38)).join("");

  let half = `<path d="${LETTERING[rank]}" transform="translate(15 16) scale(.92)" fill="none"
    stroke="${colour}" stroke-width="7.500" stroke-linecap="round" stroke-linejoin="round"/>
    ${pip(29, 83, 35)}`;
  let middle;
  if (rank in FIGURES) {
    half += courtHalf(rank, suit);
    middle = `<circle cx="100" cy="140" r="13" fill="#fffdf7" stroke="#f2b73c" stroke-width="3"/>
      ${pip(100, 140, 16)}`;
  } else if (rank in PIPS) {
    half += pips(PIPS[rank].twice);
    middle = pips(PIPS[rank].once);
  } else {
    middle = `<g fill="none" stroke="#e3ad3f" stroke-linecap="round">
      <circle cx="100" cy="140" r="60" stroke-width="2"/>
      <circle cx="100" cy="140" r="67" stroke-width="3.500" stroke-dasharray="0 8.770"/></g>
      ${pip(100, 139, 84)}`;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 280">
    ${half}<g transform="rotate(180 100 140)">${half}</g>${middle}</svg>`;
}

/** @type {Map<Api.game.Card, string>} */
const faces = new Map();

/** @param {Api.game.Card} card */
function faceOf(card) {
  const face = faces.get(card) ?? svgUrl(drawFace(card));
  faces.set(card, face);
  return face;
}

export const allFaces = () =>
  [...SUIT_LETTERS].flatMap((suit) =>
    [...RANK_LETTERS].map((rank) => faceOf(/** @type {Api.game.Card} */ (`CARD_${rank}${suit}`))),
  );

/**
 * @param {Api.game.Card} card
 * @param {import("../ui/dom.js").Props} props
 */
export function cardImage(card, props = {}) {
  return h("img.card", { src: faceOf(card), alt: cardName(card), draggable: "false", ...props });
}

/** @param {import("../ui/dom.js").Props} props */
export const cardBack = (props = {}) => h("span.card.back", props);

/**
 * Cards side by side.
 * @param {Api.game.Card[]} cards
 */
export const cardRow = (cards) =>
  h(
    "div.card-row",
    cards.map((card) => cardImage(card)),
  );
