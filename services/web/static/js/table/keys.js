/** Playing by keyboard: the focus goes to the moves on offer, and the arrows step through them. */

import { isHeldOff } from "../ui/slips.js";

const OFFERS = ".prompt .offers button:enabled, .hand button[aria-disabled=false]";
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {HTMLElement} board */
const offersOn = (board) => /** @type {HTMLElement[]} */ ([...board.querySelectorAll(OFFERS)]);

/** Someone who is typing, or reading a dialog, keeps their place. */
const isOccupied = () => Boolean(document.activeElement?.closest("aside, dialog"));

/** @param {HTMLElement} board */
export function focusFirstOffer(board) {
  focusUnlessOccupied(offersOn(board)[0]);
}

/**
 * Leaves the focus on any control that the player or the guide has given it to.
 * @param {HTMLElement} board
 */
export function recoverFocus(board) {
  if (document.activeElement?.matches("body, main, .board")) focusFirstOffer(board);
}

/** @param {HTMLElement | null | undefined} control */
export function focusUnlessOccupied(control) {
  if (!isOccupied()) control?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} board
 * @param {() => void} skip Ends whatever is being held up over the table.
 * @param {AbortSignal} signal
 */
export function listenForKeys(board, skip, signal) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (isOccupied() || event.altKey || event.ctrlKey || event.metaKey) return;
    const offers = offersOn(board);
    const at = offers.findIndex((offer) => offer.matches(":focus"));
    if (event.key === "Escape") skip();
    else if (event.key in STEPS) offers.at((at + STEPS[event.key]) % offers.length)?.focus();
    else if (isHeldOff(board) && /^(Enter| |\d)$/.test(event.key)) event.preventDefault();
    else if (!event.repeat) offers.find((offer) => offer.textContent === event.key)?.click();
  }
  addEventListener("keydown", onKey, { signal });
}
