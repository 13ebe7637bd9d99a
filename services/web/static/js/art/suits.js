import { svg } from "../ui/dom.js";
import { SUITS } from "../ui/words.js";

/** Outlines within 50 of the origin, by the suit's letter. @type {Record<string, string>} */
export const SUIT_SHAPES = {
  C: "M0-49a22.500 22.500 0 0 1 16 38.500A22.500 22.500 0 1 1 4 19C5 33 9 43 17 49h-34C-9 43-5 33-4 19A22.500 22.500 0 1 1-16-10.500 22.500 22.500 0 0 1 0-49Z",
  D: "M0-51Q17-22 40 0 17 22 0 51-17 22-40 0-17-22 0-51Z",
  H: "M0 47C-12 28-48 6-48-19c0-16 11-26 24-26 11 0 20 7 24 18 4-11 13-18 24-18 13 0 24 10 24 26C48 6 12 28 0 47Z",
  S: "M0-50c12 19 45 38 45 61 0 14-10 22-21 22-9 0-16-4-20-11 1 12 5 21 13 27h-34c8-6 12-15 13-27-4 7-11 11-20 11-11 0-21-8-21-22 0-23 33-42 45-61Z",
};

/** @param {Api.game.Suit} suit */
export const suitLetter = (suit) => suit["SUIT_".length];

/** @param {string} letter */
export const isRed = (letter) => "DH".includes(letter);

/** @param {Api.game.Suit} suit */
export function suitSign(suit) {
  const letter = suitLetter(suit);
  const classes = `suit ${isRed(letter) ? "red" : "black"}`;
  return svg(
    "svg",
    { class: classes, viewBox: "-52 -52 104 104", role: "img", "aria-label": SUITS[suit] },
    svg("path", { d: SUIT_SHAPES[letter] }),
  );
}
