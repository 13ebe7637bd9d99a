/** Keeps a match in front of its player: the screen stays on, and a hidden tab says whose turn it is. */

import { t } from "../i18n.js";
import { svgUrl } from "../ui/dom.js";

const MARK = `● ${t("Your turn")} · `;
const TURN_ICON = svgUrl(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="8" fill="#f5c451"/><path d="M6 4l6 4-6 4z" fill="#34230a"/></svg>',
);

/**
 * @param {import("../store.js").Store<Api.table.View>} view
 * @param {AbortSignal} left
 */
export function keepAwake(view, left) {
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let held;
  function update() {
    // The browser lets go of the lock whenever the tab is hidden.
    const isWanted = !left.aborted && !document.hidden && !view.value.result;
    if (isWanted) {
      // There is none on plain HTTP, and a phone that is saving its battery refuses.
      held ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    } else {
      held?.then((lock) => lock?.release());
      held = undefined;
    }
  }
  follow(view, update, left);
}

/**
 * @param {import("../store.js").Store<Api.table.View["turn"]>} turn
 * @param {AbortSignal} left
 */
export function signalTurns(turn, left) {
  const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
  const usualIcon = icon.href;
  function update() {
    const isDue = !left.aborted && document.hidden && turn.value.legal.length > 0;
    if (isDue === document.title.startsWith(MARK) && isDue === (icon.href === TURN_ICON)) return;
    document.title = (isDue ? MARK : "") + document.title.replace(MARK, "");
    icon.href = isDue ? TURN_ICON : usualIcon;
  }
  follow(turn, update, left);
  // A screen that opens in a hidden tab is given its title after this.
  setTimeout(update);
}

/**
 * @template T
 * @param {import("../store.js").Store<T>} store
 * @param {() => void} update
 * @param {AbortSignal} left
 */
function follow(store, update, left) {
  store.watch(update, left);
  document.addEventListener("visibilitychange", update, { signal: left });
  left.addEventListener("abort", update);
}
