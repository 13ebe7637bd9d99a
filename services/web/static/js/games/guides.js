/** What is said in each game's guided match, whose deals the server keeps. */

import { guide as deberc } from "./deberc-guide.js";
import { guide as trickCall } from "./trick-call-guide.js";

/** @typedef {[move: string, words: string]} Step The move is written as in a record. */
/**
 * @typedef {object} Guide
 * @property {string[]} welcome
 * @property {Step[][][]} deals For each deal, the ways through it, the preferred one first.
 * @property {(view: Api.table.View, seat: number) => string[]} said Its moves before any card.
 * @property {(view: Api.table.View, seat: number) => string} tip For someone on no such way.
 * @property {(line: Api.game.ScoreLine, seat: number) => string} afterDeal
 */

/** @type {Record<string, Guide>} */
const GUIDES = { GAME_TRICK_CALL: trickCall, GAME_DEBERC: deberc };

/** @param {Api.game.Rules} rules */
export const guideTo = ({ game }) => GUIDES[game];
