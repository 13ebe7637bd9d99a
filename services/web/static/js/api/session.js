/** Who is signed in, and how their token stays fresh. All tabs share one login. */

import { Saved } from "../store.js";
import { retrying } from "./retries.js";
import { ignoring, newId, post, Refusal } from "./transport.js";

export const login = new Saved("login", /** @type {Api.lobby.Login | null} */ (null));

export const myId = () => login.value?.playerId ?? "";

/**
 * A refresh token that is used twice ends its session, so tabs take turns.
 * @param {() => Promise<void>} work
 */
function exclusively(work) {
  const afterRereading = () => {
    login.reread();
    return work();
  };
  if (isSecureContext) return navigator.locks.request("trickhall.login", afterRereading);
  // Plain HTTP from another machine has no locks, so only this tab's calls take turns.
  lastTurn = lastTurn.then(afterRereading, afterRereading);
  return lastTurn;
}
let lastTurn = Promise.resolve();

export async function ensureSignedIn() {
  if (login.value) return;
  await exclusively(async () => {
    if (login.value) return;
    login.set((await retrying(() => post("lobby.AccountService/SignInAsGuest", {}))).login);
  });
}

/** @param {string} refused */
function renew(refused) {
  return exclusively(async () => {
    if (login.value?.accessToken !== refused) return;
    const request = { refreshToken: login.value.refreshToken, requestId: newId() };
    const answer = await retrying(() => post("lobby.AccountService/Refresh", request)).catch(
      ignoring("SESSION_ENDED", "ACCOUNT_DELETED"),
    );
    login.set(answer?.login ?? null);
  });
}

/**
 * Does something that needs the access token, and once more if that had run out.
 * @template T
 * @param {(token: string) => Promise<T>} attempt
 */
export async function withToken(attempt) {
  const token = login.value?.accessToken ?? "";
  try {
    return await attempt(token);
  } catch (error) {
    const stale = ["TOKEN_EXPIRED", "TOKEN_INVALID", "ACCOUNT_DELETED"];
    if (!(error instanceof Refusal && stale.includes(error.reason))) throw error;
    await renew(token);
    if (!login.value) throw error;
    return attempt(login.value.accessToken);
  }
}

// Nothing on the page outlives the player whom it was drawn for.
let drawnFor = myId();
login.watch(() => {
  if (drawnFor && drawnFor !== myId()) location.reload();
  drawnFor = myId();
});
