/**
 * Who is signed in. All tabs share one login. Its refresh token is in a cookie that only the server
 * can read, so the login outlasts what is stored here.
 */

import { Session } from "../../sdk/session.js";
import { reload } from "../router.js";
import { Saved } from "../store.js";
import { deviceName } from "./device.js";
import { connection, ignoring } from "./transport.js";

/**
 * @typedef {import("../../sdk/stores.js").Login} Login
 * @typedef {"" | "ended" | "signed out" | "deleted"} Ending
 */
export const login = new Saved("login", /** @type {Login | null} */ (null));
/** Why nobody is signed in. While there is a reason, no guest is made. */
export const ending = new Saved("ending", /** @type {Ending} */ (""));

export const myId = () => login.value?.playerId ?? "";

/** @type {import("../../sdk/stores.js").LoginStore} */
const store = {
  load() {
    login.reread();
    ending.reread();
    return login.value;
  },
  save(latest, reason) {
    if (!latest) return end(reason === "ACCOUNT_DELETED" ? "deleted" : "ended");
    login.set(latest);
    ending.set("");
  },
};
const session = new Session(connection, store, { deviceName, cookies: true });

/** Finds the browser's login, if it has one. Nobody new is made. */
export async function findLogin() {
  if (!login.value && !ending.value) await session.find();
  // One that was stored before there were cookies moves into one. The page does not wait, since a
  // match goes on while the lobby is away.
  else if (login.value?.refreshToken) session.refresh().catch(ignoring());
}

/** Makes a guest for a browser that has never had a login, or whose person asked for one. */
export async function ensureSignedIn() {
  await (login.value || ending.value ? findLogin() : session.ensureSignedIn(() => !ending.value));
}

/**
 * Takes the place of the present login, and starts the page afresh.
 * @param {Api.Draft<Api.lobby.Credential>} credential
 * @param {(answer: Api.lobby.SignInWithResponse) => void} prepare Runs before the page goes.
 */
export function signIn(credential, prepare) {
  return thenStartAfresh(() =>
    session.signIn(
      "lobby.SignInService/SignInWith",
      { credential, evenIfBanned: true },
      { onAnswer: (answer) => prepare(/** @type {Api.lobby.SignInWithResponse} */ (answer)) },
    ),
  );
}

/**
 * @param {Ending} why With none, a new guest is made.
 * @param {() => Promise<unknown>} [endOnServer] If signing out is not what ends the login.
 */
export function signOut(why, endOnServer) {
  const { refreshToken } = login.value ?? {};
  return thenStartAfresh(async () => {
    await (endOnServer?.() ?? session.revoke({ refreshToken }));
    end(why);
    if (endOnServer) await session.revoke({ refreshToken }, 0).catch(ignoring());
  });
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
  if (otherPlayer || drawnFor.ending !== ending.value) reload();
  drawnFor = { playerId: myId(), ending: ending.value };
}
login.watch(reloadIfStale);
ending.watch(reloadIfStale);

/**
 * The streams and other tabs hear of a change before it has been answered, and must not cut it off.
 * @param {() => Promise<unknown>} change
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
  return reload();
}
