/** The tries at one call, or at keeping one stream open: when to wait and when to give up. */

import { Refusal } from "./refusal.js";
import { sleep } from "./tasks.js";

/**
 * @typedef {object} Credentials
 * @property {() => Promise<string>} token The one to send now, or "".
 * @property {(refused: string, why: Refusal) => Promise<void>} renew Throws if it cannot be replaced.
 */

/** The reasons for which a token is renewed, or its login found to have ended. */
const STALE = ["TOKEN_EXPIRED", "TOKEN_INVALID", "SESSION_ENDED", "ACCOUNT_DELETED"];
/** A revoked key ends both a seat ticket and the access token that would stand in for it. */
const RENEWALS = 2;
/** A stream waits these out too, since nobody is there to open it again. */
const PASSING_FOR_STREAMS = ["TOO_SLOW", "TOO_MANY_STREAMS", "RATE_LIMITED", "INTERNAL", ...STALE];
const NO_LIMITS = { patienceMs: () => Infinity, longestWaitMs: Infinity };

/** @type {Credentials} */
export const ANONYMOUS = { token: async () => "", renew: async () => {} };

export class Attempts {
  #credentials;
  #signal;
  #limits;
  #token = "";
  #failures = 0;
  #failingSince = 0;
  #renewals = 0;

  /**
   * @param {Credentials} credentials
   * @param {AbortSignal} signal
   * @param {{patienceMs(refusal: Refusal): number, longestWaitMs: number}} [limits] A stream has none.
   */
  constructor(credentials, signal, limits) {
    this.#credentials = credentials;
    this.#signal = signal;
    this.#limits = limits;
  }

  /** Gives the token for the next try. */
  async begin() {
    this.#token = await this.#credentials.token();
    return this.#token;
  }

  succeeded() {
    this.#failures = this.#renewals = 0;
  }

  /**
   * Returns when it is time to try again, or throws if that would not help.
   * @param {unknown} error
   * @param {(cause: Refusal) => void} [onWait] Not told of a token that is simply renewed.
   */
  async failed(error, onWait) {
    if (!(error instanceof Refusal) || this.#signal.aborted) throw error;
    const isStale = this.#token && STALE.includes(error.reason);
    if (isStale && (this.#renewals < RENEWALS || !this.#limits)) {
      try {
        await this.#credentials.renew(this.#token, error);
        if (this.#renewals++ < RENEWALS) return;
      } catch (failure) {
        if (!(failure instanceof Refusal) || STALE.includes(failure.reason)) throw failure;
        return this.#wait(failure, onWait);
      }
    }
    return this.#wait(error, onWait);
  }

  /**
   * @param {Refusal} refusal
   * @param {(cause: Refusal) => void} [onWait]
   */
  async #wait(refusal, onWait) {
    const { patienceMs, longestWaitMs } = this.#limits ?? NO_LIMITS;
    const asked = refusal.retryAfterMs <= longestWaitMs ? refusal.retryAfterMs : 0;
    const mayPass = !this.#limits && PASSING_FOR_STREAMS.includes(refusal.reason);
    if (!asked && !refusal.passing && !mayPass) throw refusal;

    if (!this.#failures) this.#failingSince = Date.now();
    const failingFor = Math.max(Date.now() - this.#failingSince, 0);
    // Quick through a restart and sparing through an outage, and at random so that clients do not
    // all return at once.
    const backOff = Math.min(40 * 2 ** this.#failures++, 500 + failingFor / 10, 3000);
    const wait = Math.max(asked * (1 + Math.random() / 5), backOff * (1 - Math.random() / 2));
    if (failingFor + wait > patienceMs(refusal)) throw refusal;
    onWait?.(refusal);
    await sleep(wait, this.#signal);
  }
}
