/** A request that fails says why, in place of whatever it was to replace, and can be made again. */

import { Refusal } from "../api/transport.js";
import { t } from "../i18n.js";
import { button, notice } from "./controls.js";
import { fill, h } from "./dom.js";
import { explain } from "./refusals.js";

/** @import { Child } from "./dom.js" */

/**
 * A refusal, or a style sheet or a module that did not arrive. Anything else is a fault of ours.
 * @param {unknown} error
 */
export const isForeseen = (error) =>
  error instanceof Refusal ||
  error instanceof Event ||
  (error instanceof TypeError && /imported module|module script/.test(error.message));

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 * @param {Child} [other] Another way on.
 */
export function failure(error, retry, other) {
  if (!isForeseen(error)) reportError(error);
  const ways = h("div.actions", button(t("Try again"), retry), other);
  const element = notice("alert", explain(error), ways);
  element.classList.add("failure");
  return element;
}

/** @type {WeakMap<Element, unknown>} */
const awaited = new WeakMap();

/**
 * Fills an element with what `load` gives. Of loads that overlap, the latest wins.
 * @param {HTMLElement} element
 * @param {() => Promise<Child>} load
 * @returns {Promise<void>}
 */
export async function loadInto(element, load) {
  const loading = load().catch((error) => failure(error, () => loadInto(element, load)));
  awaited.set(element, loading);
  element.ariaBusy = "true";
  const content = await loading;
  if (awaited.get(element) !== loading) return;
  element.ariaBusy = null;
  fill(element, content);
}
