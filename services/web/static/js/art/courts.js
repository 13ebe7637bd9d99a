/** The upper half of each jack, queen and king, on a card of 200 by 280. */

const INK = "#23243a";
const GOLD = "#f2b73c";
const SKIN = "#fbdcbc";
const STEEL = "#dfe7ef";

/** @typedef {{robe: string, trim: string, hair: string}} Colours */

/** @type {Record<string, Colours>} */
const COLOURS = {
  C: { robe: "#1c8a62", trim: "#293a70", hair: "#7a4526" },
  D: { robe: "#ea6a2a", trim: "#157f8f", hair: "#a9481f" },
  H: { robe: "#d62839", trim: "#2b4a9c", hair: "#e9a93a" },
  S: { robe: "#2f4a9e", trim: "#cf2f45", hair: "#4a4460" },
};

/** @param {Colours} colours */
const body = ({ robe, trim }) => `
  <path d="M27 140c2-21 24-30 53-36h40c29 6 51 15 53 36" fill="${robe}"/>
  <path d="M62 109l14 31h48l14-31-18-5H80z" fill="${GOLD}"/>
  <path d="M72 106l14 34h28l14-34z" fill="${trim}"/>
  <path d="M44 129l5-6 5 6-5 6zM146 129l5-6 5 6-5 6zM58 132l3-4 3 4-3 4zM136 132l3-4 3 4-3 4z"
    fill="#fff" stroke="none" opacity=".85"/>
  <path d="M91 92v14q9 9 18 0V92" fill="${SKIN}"/>`;

const FACE = `
  <path d="M80 56v20c0 14 9 24 20 24s20-10 20-24V56z" fill="${SKIN}"/>
  <g stroke="none">
    <circle cx="87" cy="82" r="4.500" fill="#f6a999"/><circle cx="113" cy="82" r="4.500" fill="#f6a999"/>
    <ellipse cx="91" cy="73" rx="2.200" ry="2.800" fill="${INK}"/>
    <ellipse cx="109" cy="73" rx="2.200" ry="2.800" fill="${INK}"/>
  </g>
  <path d="M86 67q5-3 9-1M105 66q4-2 9 1M101 74l2 8h-4" fill="none" stroke-width="1.600"/>`;

/** @param {Colours} colours */
const jack = (colours) => `
  <path d="M154 40v92" stroke-width="7"/><path d="M154 40v92" stroke="#b9793f" stroke-width="3.500"/>
  <path d="M154 15l7 19-7 10-7-10zM157 50q10 0 16-7 7 15 0 30-6-7-16-7z" fill="${STEEL}"/>
  <path d="M76 54c-5 14-4 24-8 32 2 9 12 9 18 6h28c6 3 16 3 18-6-4-8-3-18-8-32z" fill="${colours.hair}"/>
  ${body(colours)}
  <path d="M89 101l-12 5 9 15 14-10 14 10 9-15-12-5-11 10z" fill="#fff"/>
  <circle cx="100" cy="126" r="3" fill="${GOLD}"/>
  ${FACE}
  <path d="M94 89q6 4 12-1" fill="none"/>
  <path d="M108 44c0-18 12-28 32-28-2 16-12 27-32 28z" fill="#fff"/>
  <path d="M70 54c-8-12 8-24 32-24s36 10 27 23z" fill="${colours.robe}"/>
  <path d="M75 52q25-7 50-1l-1 9q-24-5-48 2z" fill="${colours.trim}"/>
  <circle cx="113" cy="52" r="5" fill="${GOLD}"/>`;

/** @param {Colours} colours */
const queen = (colours) => `
  <path d="M153 122q5-26 2-52" fill="none" stroke="#1c7a52" stroke-width="3.500"/>
  <path d="M156 100q2-15 16-16 0 14-16 16z" fill="#35a873"/>
  <path d="M155 44a8 8 0 0 1 10 7 8 8 0 0 1 1 14 8 8 0 0 1-11 8 8 8 0 0 1-11-8 8 8 0 0 1 1-14 8 8 0 0 1 10-7z" fill="${colours.robe}"/>
  <circle cx="155" cy="59" r="5" fill="${GOLD}"/>
  <path d="M100 44c-22 0-29 14-29 30 0 14-10 20-8 36h74c2-16-8-22-8-36 0-16-7-30-29-30z" fill="${colours.hair}"/>
  ${body(colours)}
  <path d="M91 100l-12 5c3 14 11 20 21 20s18-6 21-20l-12-5" fill="${SKIN}"/>
  <path d="M87 105q13 17 26 0" fill="none" stroke="#fff" stroke-width="4" stroke-dasharray="0 5"/>
  <path d="M100 113l4 5-4 5-4-5z" fill="${colours.robe}" stroke-width="1.400"/>
  ${FACE}
  <path d="M94 89q3-3 6-1 3-2 6 1-6 7-12 0z" fill="#d62839" stroke="none"/>
  <path d="M78 74c12-4 19-11 22-19 3 8 10 15 22 19l1-22H77z" fill="${colours.hair}"/>
  <path d="M79 53l-6-22 16 10 11-19 11 19 16-10-6 22q-21-6-42 0z" fill="${GOLD}"/>
  <g fill="#fff" stroke-width="1.600">
    <circle cx="73" cy="29" r="3.500"/><circle cx="100" cy="20" r="3.500"/><circle cx="127" cy="29" r="3.500"/>
    <circle cx="100" cy="41" r="3.500" fill="${colours.trim}"/>
  </g>`;

/** @param {Colours} colours */
const king = (colours) => `
  <path d="M150 96V30l6-14 6 14v66z" fill="${STEEL}"/><path d="M156 32v62" stroke-width="1"/>
  <path d="M153 100h6v24h-6zM141 95h30v7h-30z" fill="${GOLD}"/>
  <path d="M77 54c-4 12-3 22-7 30-2 10 8 14 16 10h28c8 4 18 0 16-10-4-8-3-18-7-30z" fill="#eceaf0"/>
  ${body(colours)}
  <path d="M82 99l-25 9c6 16 24 23 43 23s37-7 43-23l-25-9z" fill="#fff"/>
  <path d="M69 110v4M79 117v4M131 110v4M121 117v4" stroke-width="3"/>
  ${FACE}
  <path d="M80 78c-2 22 8 34 20 44 12-10 22-22 20-44-4 9-11 10-20 8-9 2-16 1-20-8z" fill="#eceaf0"/>
  <path d="M100 84c-6-2-9 5-16 5 5 6 13 4 16-1 3 5 11 7 16 1-7 0-10-7-16-5z" fill="#fff" stroke-width="1.600"/>
  <path d="M96 96h8M94 103l2 7M106 103l-2 7" fill="none" stroke-width="1.400"/>
  <path d="M79 46c0-26 42-26 42 0z" fill="${colours.robe}"/>
  <path d="M77 54l-7-27 17 13 13-20 13 20 17-13-7 27z" fill="${GOLD}"/>
  <rect x="75" y="51" width="50" height="9" rx="3" fill="${GOLD}"/>
  <circle cx="100" cy="17" r="4" fill="${GOLD}"/>
  <path d="M100 35l4 6-4 6-4-6z" fill="${colours.trim}" stroke-width="1.400"/>`;

/** @type {Record<string, (colours: Colours) => string>} */
export const FIGURES = { J: jack, Q: queen, K: king };

/**
 * @param {string} rank
 * @param {string} suit
 */
export function courtHalf(rank, suit) {
  return `<g stroke="${INK}" stroke-width="2" stroke-linejoin="round" stroke-linecap="round">
    ${FIGURES[rank](COLOURS[suit])}
    <path d="M27 140h146" stroke="${GOLD}" stroke-width="5"/></g>`;
}
