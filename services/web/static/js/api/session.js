/**
 * Who is signed in, and how their token stays fresh. All tabs share one login. Its refresh token is
 * in a cookie that only the server can read, so the login outlasts what is stored here.
 */

import { Saved } from "../store.js";
import { deviceName } from "./device.js";
import { retrying } from "./retries.js";
import { ignoring, newId, postWithCookies, Refusal } from "./transport.js";

/**
 * `key` names the login's cookies. One stored before there were cookies has its `refreshToken`.
 * @typedef {{playerId: string, accessToken: string, key?: string, refreshToken?: string}} Login
 * @typedef {"" | "ended" | "signed out" | "deleted"} Ending
 */
export const login = new Saved("login", /** @type {Login | null} */ (null));
/** Why nobody is signed in. While there is a reason, no guest is made. */
export const ending = new Saved("ending", /** @type {Ending} */ (""));

/** The reasons for which a token is renewed, or its login found to have ended. */
export const STALE = ["TOKEN_EXPIRED", "TOKEN_INVALID", "SESSION_ENDED", "ACCOUNT_DELETED"];

export const myId = () => login.value?.playerId ?? "";

/** Differs once any tab has signed in or out, or has moved the login into a cookie. */
function whoNow() {
  login.reread();
  ending.reread();
  return [myId(), login.value?.key, ending.value].join();
}

/**
 * Callers who come while `work` is under way share its outcome.
 * @param {() => Promise<void>} work
 */
function shared(work) {
  /** @type {Promise<void> | undefined} */
  let underWay;
  return () => {
    underWay ??= work().finally(() => {
      underWay = undefined;
    });
    return underWay;
  };
}

/** Tabs need not take turns: the lobby tells a late request from a thief's by a challenge. */
const refresh = shared(async () => {
  const who = whoNow();
  const { key, refreshToken } = login.value ?? {};
  let challenge = "";
  try {
    do {
      const request = { key, refreshToken, challenge, deviceName, requestId: newId() };
      const answer = await retrying(() => postWithCookies("lobby.AccountService/Refresh", request));
      if (whoNow() !== who) return;
      if (answer.login) login.set(answer.login);
      challenge = answer.challenge;
    } while (challenge);
  } catch (error) {
    ignoring("NO_LOGIN", "SESSION_ENDED", "ACCOUNT_DELETED")(error);
    const { reason } = /** @type {Refusal} */ (error);
    if (whoNow() !== who || (reason === "NO_LOGIN" && !login.value)) return;
    end(reason === "ACCOUNT_DELETED" ? "deleted" : "ended");
  }
});

/** Finds the browser's login, if it has one. Nobody new is made. */
export async function findLogin() {
  if (!login.value && !ending.value) await refresh();
  // The page does not wait, since a match goes on while the lobby is away.
  else if (login.value?.refreshToken) refresh().catch(ignoring());
}

/** Makes a guest for a browser that has never had a login, or whose person asked for one. */
export const ensureSignedIn = shared(async () => {
  await findLogin();
  if (login.value || ending.value) return;
  const guest = await retrying(() =>
    postWithCookies("lobby.AccountService/SignInAsGuest", { deviceName }),
  );
  whoNow();
  // Another tab may have been quicker.
  if (login.value || ending.value) await discard(guest.login);
  else login.set(guest.login);
});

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
    if (!(error instanceof Refusal && STALE.includes(error.reason))) throw error;
    login.reread();
    if (login.value?.accessToken === token) await refresh();
    if (!login.value) throw error;
    return attempt(login.value.accessToken);
  }
}

/**
 * Takes the place of the present login, and starts the page afresh.
 * @param {Api.Draft<Api.lobby.Credential>} credential
 * @param {(answer: Api.lobby.SignInWithResponse) => void} prepare Runs before the page goes.
 */
export function signIn(credential, prepare) {
  const request = { credential, deviceName, evenIfBanned: true, requestId: newId() };
  return thenStartAfresh(async () => {
    const answer = await retrying(() => postWithCookies("lobby.SignInService/SignInWith", request));
    const before = login.value;
    login.set(answer.login);
    ending.set("");
    prepare(answer);
    if (before?.key) await discard(before);
  });
}

/**
 * @param {Ending} why With none, a new guest is made.
 * @param {() => Promise<unknown>} [endOnServer] If signing out is not what ends the login.
 */
export function signOut(why, endOnServer) {
  const { refreshToken } = login.value ?? {};
  const dropCookies = () => postWithCookies("lobby.AccountService/SignOut", { refreshToken });
  return thenStartAfresh(async () => {
    await (endOnServer?.() ?? retrying(dropCookies));
    end(why);
    if (endOnServer) await dropCookies().catch(ignoring());
  });
}

/** @param {Login} unwanted */
async function discard({ key }) {
  // Another tab may have found this very login by its cookie.
  if (key === login.value?.key) return;
  await postWithCookies("lobby.AccountService/SignOut", { key }).catch(ignoring());
}

/** @param {Ending} why */
function end(why) {
  ending.set(why);
  login.set(null);
}

let drawnFor = { playerId: myId(), ending: ending.value };
let changing = 0;

/** Nothing on the page outlives the player whom it was drawn for. */
function reloadIfStale() {
  if (changing) return;
  const otherPlayer = drawnFor.playerId && drawnFor.playerId !== myId();
  if (otherPlayer || drawnFor.ending !== ending.value) location.reload();
  drawnFor = { playerId: myId(), ending: ending.value };
}
login.watch(reloadIfStale);
ending.watch(reloadIfStale);

/**
 * The streams and other tabs hear of a change before it has been answered, and must not cut it off.
 * @param {() => Promise<void>} change
 */
async function thenStartAfresh(change) {
  changing++;
  try {
    await change();
  } catch (error) {
    changing--;
    reloadIfStale();
    throw error;
  }
  location.reload();
}
