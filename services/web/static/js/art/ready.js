import { h } from "../ui/dom.js";

/** @type {HTMLImageElement[]} */
const kept = [];

/**
 * Parses pictures ahead, one to a task. The browser reuses each for as long as an image holds it.
 * @param {string[]} sources
 */
export function keepReady([src, ...others]) {
  kept.push(h("img", { src }));
  if (others.length) setTimeout(keepReady, 0, others);
}
