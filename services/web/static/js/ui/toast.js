import { h } from "./dom.js";

const SHOWN_MS = 5000;

/** @type {HTMLElement | undefined} */
let shown;

/**
 * @param {string} text
 * @param {Node} [action]
 * @returns {() => void} Takes it away early.
 */
export function toast(text, action) {
  shown?.remove();
  const element = h("div.toast", { role: "alert", popover: "manual" }, h("span", text), action);
  function remove() {
    element.remove();
    if (shown === element) shown = undefined;
  }
  shown = element;
  raiseToast();
  action?.addEventListener("click", remove);
  setTimeout(remove, action ? 3 * SHOWN_MS : SHOWN_MS);
  return remove;
}

/** Nothing outside the topmost dialog can be pressed or read out, and a toast outlives that. */
export function raiseToast() {
  if (!shown) return;
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(shown);
  shown.showPopover();
}
