/** What this tab has yet to do after its page has gone: to a provider, or to start afresh. */

/**
 * @typedef {object} Errands
 * @property {{playerId: string, code: string}} recoveryCode One that may not be saved yet.
 * @property {import("./providers.js").Visit} visit
 * @property {"offer" | "passkey"} keep Opens the offer to keep the account, or takes it up.
 */

const KEY = "trickhall.errands";

/** @returns {Partial<Errands>} */
export const errands = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

/** @param {Partial<Errands>} changes An errand is struck out with `undefined`. */
export function noteErrands(changes) {
  sessionStorage.setItem(KEY, JSON.stringify({ ...errands(), ...changes }));
}
