/**
 * A replay's seat and move, as its address has them: `SEAT/VERSION`. A deal's last trick has the
 * same version as the deal that follows, and is told from it by a `t`. `d3` in place of a version
 * is the start of the third deal.
 */

import { currentRoute, readdress } from "../router.js";

/** @import { Frame } from "./frames.js" */

/** Safari refuses a page that changes its address too often. */
const SETTLE_MS = 250;

export function seatInAddress() {
  const [seat] = currentRoute().rest;
  return /^\d$/.test(seat) ? Number(seat) : undefined;
}

/** @param {Frame[]} frames */
export function frameInAddress(frames) {
  const [, move = ""] = currentRoute().rest;
  const deal = frames.findIndex(({ view }) => `d${view.deal.number + 1}` === move);
  if (deal >= 0) return deal;
  const version = Number.parseInt(move, 10);
  const last = frames.findLastIndex((frame) => frame.version <= version);
  const isTrick = /^\d+t/i.test(move) && frames[last - 1]?.version === version;
  return Math.max(last - Number(isTrick), 0);
}

/**
 * @param {Frame[]} frames
 * @param {number} position
 */
export function moveAt(frames, position) {
  const { version } = frames[position];
  return frames[position + 1]?.version === version ? `${version}t` : String(version);
}

/**
 * @param {import("../store.js").Store<number>} position
 * @param {() => string} path
 * @param {AbortSignal} left
 */
export function keepAddress(position, path, left) {
  let [timer, written] = [0, position.value];
  position.watch((now) => {
    if (now === written) return;
    written = now;
    clearTimeout(timer);
    const from = location.hash;
    // The address may have moved on a moment before the screen hears of it.
    const settle = () => !left.aborted && location.hash === from && readdress(path());
    timer = setTimeout(settle, SETTLE_MS);
  }, left);
}
