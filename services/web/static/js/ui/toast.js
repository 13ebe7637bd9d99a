import { h } from "./dom.js";

const SHOWN_MS = 5000;

/**
 * @param {string} text
 * @param {Node} [action]
 */
export function toast(text, action) {
  document.querySelector(".toast")?.remove();
  const element = h("div.toast", { role: "alert", popover: "manual" }, h("span", text), action);
  // Anything outside an open dialog is hidden from screen readers.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  element.showPopover();
  setTimeout(() => element.remove(), action ? 3 * SHOWN_MS : SHOWN_MS);
}
