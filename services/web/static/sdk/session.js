/**
 * Who is signed in, and how their token stays fresh.
 *
 * Tabs that share a store need not take turns at the server. A refresh token is used only once it
 * is stored, and is replaced only by an answer to itself, so a late answer overwrites nothing. The
 * lobby tells a late request from a thief's by a challenge.
 */

import { ANONYMOUS } from "./attempts.js";
import { ignoring, Refusal } from "./refusal.js";
import { shared } from "./tasks.js";

/** @import { Calls, lobby } from "./api.js" */
/** @import { Credentials } from "./attempts.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Login, LoginStore } from "./stores.js" */

/**
 * @typedef {"lobby.AccountService/SignInAsGuest" | "lobby.AccountService/SignIn"
 *   | "lobby.AccountService/SignInWithGameCenter" | "lobby.SignInService/SignInWith"} WayIn
 */

/** The share of an access token's life after which it is replaced. */
const REFRESH_AT = 0.8;
const ENDINGS = ["NO_LOGIN", "SESSION_ENDED", "ACCOUNT_DELETED"];

export class Session {
  /** As last read from the store. */
  login = /** @type {Login | null} */ (null);
  #connection;
  #store;
  #deviceName;
  #cookies;
  #onPlayerChange;
  /** @type {Promise<unknown>} */
  #lastUseOfStore = Promise.resolve();
  #endedBy = "SESSION_ENDED";

  /**
   * @param {Connection} connection
   * @param {LoginStore} store
   * @param {object} options
   * @param {string} options.deviceName
   * @param {boolean} [options.cookies] The server keeps the refresh token in a cookie.
   * @param {(playerId: string) => void} [options.onPlayerChange]
   */
  constructor(connection, store, { deviceName, cookies = false, onPlayerChange }) {
    this.#connection = connection;
    this.#store = store;
    this.#deviceName = deviceName;
    this.#cookies = cookies;
    this.#onPlayerChange = onPlayerChange;
    connection.credentials = () => this.#credentials();
  }

  /** Finds the login that was left here, if any. A cookie outlasts the store. */
  async find() {
    if (!(await this.#reread()) && this.#cookies) await this.refresh();
    return this.login;
  }

  /** Makes a guest unless there is a login. Tabs that do so together end up as one guest. */
  ensureSignedIn = shared(async (/** @type {() => boolean} */ isWanted = () => true) => {
    if ((await this.find()) || !isWanted()) return;
    const request = { deviceName: this.#deviceName };
    const guest = kept(await this.#call("lobby.AccountService/SignInAsGuest", request));
    if (!(await this.#replace((stored) => !stored && isWanted(), guest)))
      await this.#discard(guest);
  });

  /**
   * Takes the place of the present login.
   * @template {WayIn} Name
   * @param {Name} name
   * @param {Calls[Name]["request"]} request
   * @param {object} [options]
   * @param {Credentials} [options.credentials]
   * @param {(answer: Calls[Name]["response"]) => void} [options.onAnswer] Runs once it is stored.
   * @returns {Promise<Calls[Name]["response"]>}
   */
  async signIn(name, request, { credentials, onAnswer } = {}) {
    const named = { deviceName: this.#deviceName, ...request };
    const answer = await this.#call(name, named, credentials);
    const before = await this.#reread();
    await this.#replace(() => true, kept(answer));
    onAnswer?.(answer);
    // Its cookie would otherwise sign the browser in again some day.
    if (before?.key) await this.#discard(before);
    return answer;
  }

  async signOut() {
    const login = await this.#reread();
    if (!login) return;
    await this.revoke({ refreshToken: login.refreshToken });
    await this.forget(login.playerId);
  }

  /**
   * Ends a login on the server. With cookies and no `key`, it ends all of the browser's.
   * @param {Partial<Login>} login
   * @param {number} [patienceMs]
   */
  async revoke({ key, refreshToken }, patienceMs) {
    const request = { key, refreshToken };
    const options = { credentials: ANONYMOUS, cookies: this.#cookies, patienceMs };
    await this.#connection.call("lobby.AccountService/SignOut", request, options);
  }

  /** @param {string} playerId Someone else's login is left in the store. */
  async forget(playerId) {
    await this.#replace((stored) => stored?.playerId === playerId, null);
  }

  refresh = shared(async () => {
    const playerId = (await this.#reread())?.playerId;
    let challenge = "";
    do {
      const shown = this.login;
      const isCurrent = (/** @type {Login | null} */ stored) => stamp(stored) === stamp(shown);
      const { key, refreshToken } = shown ?? {};
      if (!shown && !this.#cookies) return;
      try {
        const request = { key, refreshToken, challenge, deviceName: this.#deviceName };
        const answer = await this.#call("lobby.AccountService/Refresh", request);
        if (answer.login) await this.#replace(isCurrent, kept(answer));
        challenge = answer.challenge;
      } catch (error) {
        ignoring(...ENDINGS)(error);
        const { reason } = /** @type {Refusal} */ (error);
        if (reason === "ACCOUNT_DELETED") this.#endedBy = reason;
        if (shown || reason !== "NO_LOGIN") await this.#replace(isCurrent, null, reason);
        return;
      }
    } while (challenge && (await this.#reread())?.playerId === playerId);
  });

  /** Another tab may have seen to it. */
  async #refreshIfDue() {
    if (isDue(await this.#reread())) await this.refresh();
  }

  /**
   * What was begun as one player is never repeated as another.
   * @returns {Credentials}
   */
  #credentials() {
    let playerId = "";
    const own = (/** @type {Login | null} */ login) => {
      playerId ||= login?.playerId ?? "";
      if (playerId === (login?.playerId ?? "")) return login;
      const message = "this login has ended: sign in again";
      throw new Refusal({ code: "UNAUTHENTICATED", reason: this.#endedBy, message });
    };
    return {
      token: async () => {
        const login = own(this.login ?? (await this.#reread()));
        // Nothing waits for this, since the token may still work while the lobby is away. If it
        // fails, so will the refresh that a refusal brings on.
        if (isDue(login)) this.#refreshIfDue().catch(() => {});
        return login?.accessToken ?? "";
      },
      renew: async (refused) => {
        if (own(await this.#reread())?.accessToken === refused) await this.refresh();
        own(this.login);
      },
    };
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Calls[Name]["request"]} request
   */
  #call(name, request, credentials = ANONYMOUS) {
    return this.#connection.call(name, request, { credentials, cookies: this.#cookies });
  }

  /** @param {Login} unwanted */
  async #discard(unwanted) {
    // Another tab may have found this very login by its cookie.
    if (unwanted.key && unwanted.key === this.login?.key) return;
    await this.revoke(unwanted, 0).catch(ignoring());
  }

  async #reread() {
    await this.#replace(() => false, null);
    return this.login;
  }

  /**
   * Reads the store and, if what is there `mayGo`, writes `login` in its place.
   * @param {(stored: Login | null) => boolean} mayGo
   * @param {Login | null} login
   * @param {string} [reason]
   * @returns {Promise<boolean>} Whether it was written.
   */
  #replace(mayGo, login, reason) {
    const store = this.#store;
    const work = async () => {
      const stored = (await store.load()) ?? null;
      const isReplaced = mayGo(stored);
      if (isReplaced) await store.save(login, reason);
      this.#adopt(isReplaced ? login : stored);
      return isReplaced;
    };
    const done = this.#lastUseOfStore.then(() => store.lock?.(work) ?? work());
    this.#lastUseOfStore = done.catch(() => {});
    return done;
  }

  /** @param {Login | null} login */
  #adopt(login) {
    const isOther = login?.playerId !== this.login?.playerId;
    this.login = login;
    if (login) this.#endedBy = "SESSION_ENDED";
    if (isOther) this.#onPlayerChange?.(login?.playerId ?? "");
  }
}

/** @param {Login | null} login */
const isDue = (login) => Date.now() > (login?.refreshAt ?? Infinity);

/** @param {Login | null} login */
const stamp = (login) => [login?.playerId, login?.key, login?.refreshToken].join();

/**
 * @param {{login?: lobby.Login}} answer
 * @returns {Login}
 */
function kept({ login }) {
  const { accessTokenLifetime = "", ...tokens } = /** @type {lobby.Login} */ (login);
  const lifetimeMs = Number.parseFloat(accessTokenLifetime) * 1000;
  return { ...tokens, refreshAt: Date.now() + lifetimeMs * REFRESH_AT };
}
