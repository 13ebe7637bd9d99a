/** Each game's rules in words. They are apart from its drawing, which the first screen needs. */

import { lessons as deberc } from "./deberc-lessons.js";
import { lessons as trickCall } from "./trick-call-lessons.js";

/** @typedef {[title: string, sentences: (string | false | undefined)[], cards?: string]} Lesson */
/** @typedef {(rules: Api.game.Rules) => Lesson[]} Lessons */

/** @type {Record<string, Lessons>} */
const LESSONS = { GAME_TRICK_CALL: trickCall, GAME_DEBERC: deberc };

/** @type {Lessons} */
export const lessonsFor = (rules) => LESSONS[rules.game](rules);
