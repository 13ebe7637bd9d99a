/** Where a login is kept. */

/**
 * Keep it as JSON, whole, and secret.
 * @typedef {object} Login
 * @property {string} playerId
 * @property {string} accessToken
 * @property {string} [refreshToken] A guest's only way back in.
 * @property {string} [key] In place of `refreshToken`, names the cookies that hold it.
 * @property {number} [refreshAt] By `Date.now()`.
 */

/**
 * Several tabs or programs may share one.
 * @typedef {object} LoginStore
 * @property {() => Login | null | Promise<Login | null>} load
 * @property {(login: Login | null, reason?: string) => unknown} save May give a promise. `reason`
 *   is the server's, if it was the server that ended the login.
 * @property {<T>(work: () => Promise<T>) => Promise<T>} [lock] Keeps the others out for one
 *   `load` and one `save`. It is never held while the server is asked.
 */

/** @returns {LoginStore} */
export function inMemory() {
  /** @type {Login | null} */
  let kept = null;
  return { load: () => kept, save: (login) => (kept = login) };
}

/**
 * Keeps a login in `localStorage`, React Native's `AsyncStorage`, or anything like them.
 * @param {object} storage
 * @param {(key: string) => string | null | Promise<string | null>} storage.getItem
 * @param {(key: string, value: string) => unknown} storage.setItem
 * @param {string} [key] Give each server, and each player of a shared device, their own.
 * @returns {LoginStore}
 */
export function storeIn(storage, key = "trickhall.sdk.login") {
  // Only a secure page has these.
  const locks = globalThis.navigator?.locks;
  return {
    load: async () => JSON.parse((await storage.getItem(key)) ?? "null"),
    save: (login) => storage.setItem(key, JSON.stringify(login)),
    lock: (work) => (locks ? locks.request(key, work) : work()),
  };
}
