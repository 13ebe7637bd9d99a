/** Shows the screen that the address's fragment names, as in `#/match/ID`. */

/**
 * A screen gives its content, and stops whatever it started when `left` fires.
 * @typedef {(id: string, left: AbortSignal) => Node | Promise<Node>} Screen
 */

export function currentRoute() {
  const [, name = "", id = "", ...rest] = location.hash.split("/");
  return { name, id, rest };
}

let visit = new AbortController();

/** The `left` of the screen that is showing. */
export const untilLeft = () => visit.signal;

/**
 * @param {AbortSignal} left
 * @param {number} everyMs
 * @param {() => unknown} action
 */
export function repeatUntil(left, everyMs, action) {
  if (left.aborted) return;
  const timer = setInterval(action, everyMs);
  left.addEventListener("abort", () => clearInterval(timer));
}

/**
 * At once: the browser's own event would come only after a frame of the old screen.
 * @param {string} path
 */
export function go(path) {
  if (location.hash === `#/${path}`) return;
  history.pushState(null, "", `#/${path}`);
  showAgain();
}

/**
 * Goes on from a screen that the Back button should not return to.
 * @param {string} path
 */
export function redirect(path) {
  location.replace(`#/${path}`);
}

/**
 * Gives the screen that is showing another address.
 * @param {string} path
 */
export function readdress(path) {
  history.replaceState(null, "", `#/${path}`);
}

let isReloading = false;

/**
 * The page runs on until the next has come, so this never settles: what would follow is not for it.
 * @returns {Promise<never>}
 */
export function reload() {
  isReloading = true;
  location.reload();
  return new Promise(() => {});
}

/** @param {(name: string, id: string, left: AbortSignal) => void} show */
export function startRouting(show) {
  const route = () => {
    // Back, or an address that is typed, has called the reload off.
    if (isReloading) return void reload();
    visit.abort();
    visit = new AbortController();
    const { name, id } = currentRoute();
    show(name, id, visit.signal);
  };
  addEventListener("hashchange", route);
  route();
}

export function showAgain() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
