/** What is particular to the look of each game. Nothing outside this folder names one. */

import { range } from "../ui/dom.js";
import { deberc } from "./deberc.js";
import { trickCall } from "./trick-call.js";

/** @import { Child } from "../ui/dom.js" */
/** @typedef {[label: string, cell: (score: Api.game.SeatScore, side: number[]) => Child]} Fact */
/**
 * @typedef {object} Drawing
 * @property {Api.game.Card[]} cover The cards on the home screen.
 * @property {string} pitch
 * @property {(rules: Api.game.Rules) => number} sides Seat `n` is on side `n % sides`.
 * @property {(rules: Api.game.Rules) => number} lowestRank Of the deck, counted from the seven.
 * @property {(rules: Api.game.Rules) => boolean} trumpVaries
 * @property {(view: Api.table.View, seat: number) => Child} chips What a seat has said and taken.
 * @property {(score: Api.game.SeatScore) => string} note Beside a total on the sheet.
 * @property {() => HTMLElement} legend Under the sheet.
 * @property {(last: Api.game.ScoreLine) => string} upset Why the totals did not decide a match.
 * @property {(line: Api.game.ScoreLine) => Fact[]} facts Above the sum of a deal's score.
 * @property {(statistics: Api.ranking.Statistics) => [string, string | number][]} figures
 */

/** @type {Record<string, Drawing>} */
const DRAWINGS = { GAME_TRICK_CALL: trickCall, GAME_DEBERC: deberc };

/** @param {Pick<Api.game.Rules, "game">} rules */
export const drawingOf = ({ game }) => DRAWINGS[game];

/**
 * The seats that share each score.
 * @param {Api.game.Rules} rules
 */
export function sidesOf(rules) {
  const count = drawingOf(rules).sides(rules);
  return range(count).map((side) => range(rules.seats).filter((seat) => seat % count === side));
}

/** @param {Api.game.Rules} rules */
export const hasPartners = (rules) => sidesOf(rules).length < rules.seats;
