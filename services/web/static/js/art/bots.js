/** The bots' portraits, by seat: a cat, a fox, an owl and a bear. */

import { svgUrl } from "../ui/dom.js";

const INK = "#2a2438";

/**
 * @param {string} background
 * @param {string} left The left half, which is mirrored.
 * @param {string} middle
 */
function portrait(background, left, middle) {
  return svgUrl(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
    <path d="M0 0h100v100H0z" fill="${background}"/>
    ${left}<g transform="matrix(-1 0 0 1 100 0)">${left}</g>${middle}</svg>`);
}

/** @type {(x: number, y: number, r: number) => string} */
const eye = (x, y, r) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${INK}"/>
  <circle cx="${x + r / 3}" cy="${y - r / 3}" r="${r / 3}" fill="#fff"/>`;

const SMILE = `fill="none" stroke="${INK}" stroke-width="2" stroke-linecap="round"`;

export const BOT_FACES = [
  portrait(
    "#ffc7d1",
    `<path d="M51 30H41L20 16l-2 34c-6 22 10 36 33 36z" fill="#7b86a3"/>
     <path d="M24 25l11 8-11 8z" fill="#f7b0bd"/>${eye(35, 55, 5)}
     <path d="M28 67l-18-2M28 72l-16 4" stroke="#fff" stroke-width="1.500"/>`,
    `<path d="M45 63h10l-5 6z" fill="#f7b0bd"/><path d="M41 72q5 5 9-3 4 8 9 3" ${SMILE}/>`,
  ),
  portrait(
    "#bfe9e0",
    `<path d="M51 31H41L18 13l-1 35-7 13 41 28z" fill="#f07b2c"/>
     <path d="M23 24l12 10-12 7z" fill="#6b3324"/>
     <path d="M10 61c18-6 33 2 41 20v8C32 86 18 76 10 61z" fill="#fff7ec"/>${eye(35, 54, 4.5)}`,
    `<ellipse cx="50" cy="78" rx="6" ry="4.500" fill="${INK}"/>`,
  ),
  portrait(
    "#ffe3a1",
    `<path d="M51 26c-12 0-22-2-33-9 0 8 2 13 4 17-10 16-8 46-2 66h31z" fill="#7659b8"/>
     <path d="M51 74c-10 0-18 10-19 26h19z" fill="#cdbdf2"/>
     <circle cx="35" cy="51" r="15" fill="#fff7ec"/>${eye(37, 51, 7)}`,
    `<path d="M50 57l6 6-6 11-6-11z" fill="#f5a623"/>`,
  ),
  portrait(
    "#bcdcff",
    `<circle cx="25" cy="30" r="12" fill="#96603a"/><circle cx="25" cy="30" r="6" fill="#e8bf94"/>
     <path d="M51 25c-22 0-35 14-35 33 0 20 15 30 35 30z" fill="#96603a"/>${eye(35, 52, 4.2)}`,
    `<ellipse cx="50" cy="69" rx="16" ry="13" fill="#f1d3ae"/>
     <ellipse cx="50" cy="63" rx="6.500" ry="4.500" fill="${INK}"/>
     <path d="M42 73q5 4 8-3 3 7 8 3" ${SMILE}/>`,
  ),
];
