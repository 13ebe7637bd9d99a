/** A seeded world with its own clock, whose sockets and calls lead to a pretend server. */

import assert from "node:assert/strict";
import { frame, fromUtf8, HEAD, toUtf8, viewOf } from "../../services/web/static/sdk/bytes.js";
import { readMessage, writeMessage } from "../../services/web/static/sdk/codec.js";
import { Client } from "../../services/web/static/sdk/index.js";
import { STREAMS } from "../../services/web/static/sdk/schema.js";

// React Native lacks these, so the SDK must do without them.
for (const name of ["TextDecoder", "URL", "Buffer", "structuredClone"]) delete globalThis[name];
for (const name of ["timeout", "any"]) delete AbortSignal[name];
for (const name of ["throwIfAborted", "reason"]) delete AbortSignal.prototype[name];
delete Promise.withResolvers;

export const refusal = (code, reason, retryAfterMs = 0) => ({ code, reason, retryAfterMs });
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const shortName = (path) => path.replace(/.*trickhall\.(\w+)\.v1/, "$1");
const settle = () => new Promise(setImmediate);

export class World {
  /** By name, each takes a request and a token, and gives an answer or throws a refusal. */
  calls = {};
  /** By name, each takes the server's end of a new stream. */
  streams = {};
  /** The chance of each mishap, for each call or frame. */
  trouble = 0;
  isDown = false;
  sockets = new Set();
  mostSockets = 0;
  now = 0;
  #timers = new Map();

  constructor(seed = 0) {
    let [state, lastTimer] = [seed, 0];
    Math.random = () => {
      state = (state + 0x9e3779b9) | 0;
      const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
      return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
    };
    Date.now = () => this.now;
    globalThis.setTimeout = (run, ms) => {
      this.#timers.set(++lastTimer, { run, at: this.now + ms });
      return lastTimer;
    };
    globalThis.clearTimeout = (timer) => this.#timers.delete(timer);
  }

  get isIdle() {
    return !this.#timers.size;
  }

  mishap() {
    return Math.random() < this.trouble;
  }

  /** Moves the clock on until the promise has settled. */
  async run(promise) {
    let isSettled = false;
    Promise.allSettled([promise]).then(() => (isSettled = true));
    for (await settle(); !isSettled; await settle()) {
      assert.ok(this.#timers.size && this.now < 1e8, "it will never end");
      const [id, next] = [...this.#timers].reduce((a, b) => (b[1].at < a[1].at ? b : a));
      this.#timers.delete(id);
      this.now = next.at;
      next.run();
    }
    return promise;
  }

  client(options) {
    const world = this;
    return new Client("http://server.test", {
      fetch: (url, request) => this.#fetch(url, request),
      WebSocket: class extends Socket {
        constructor(url) {
          super(world, url);
        }
      },
      ...options,
    });
  }

  /** A request may be lost, late or repeated, and its answer lost or late. */
  #fetch(url, { headers, body, signal }) {
    const delay = () => sleep(Math.random() * (this.mishap() ? 90_000 : 50));
    const serve = async () => {
      await delay();
      try {
        const token = headers.authorization?.replace("Bearer ", "");
        const answer = this.calls[shortName(url)](JSON.parse(body), token);
        return { ok: true, json: async () => answer };
      } catch (refused) {
        if (refused instanceof Error) throw refused;
        return { ok: false, json: async () => refused };
      }
    };
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", reject);
      if (this.isDown || this.mishap()) return reject(new TypeError("fetch failed"));
      if (this.mishap()) serve();
      serve().then((response) =>
        delay().then(() => (this.mishap() ? reject() : resolve(response))),
      );
    });
  }
}

/** It keeps the order of frames, but may break or fall silent at any of them. */
class Socket {
  OPEN = 1;
  readyState = 0;
  #world;
  #isSilent = false;
  #streams = new Map();
  #lastArrival = 0;

  constructor(world, url) {
    this.#world = world;
    this.url = url;
    world.mostSockets = Math.max(world.mostSockets, world.sockets.add(this).size);
    this.#carry(() => {
      this.readyState = this.OPEN;
      this.onopen();
    });
  }

  send(bytes) {
    assert.equal(this.readyState, this.OPEN);
    const [kind, id, payload] = [bytes[0], viewOf(bytes).getUint32(1), bytes.subarray(HEAD)];
    this.#carry(() => {
      if (kind === 1) this.#open(id, JSON.parse(fromUtf8(payload)));
      if (kind === 0) this.#streams.get(id)?.take(payload);
      if (kind === 2) this.#streams.delete(id);
    });
  }

  close() {
    this.readyState = 3;
    this.#world.sockets.delete(this);
  }

  #open(id, { open, token }) {
    const [requestType, responseType] = STREAMS[shortName(open)];
    const tell = (kind, payload) =>
      stream.isOpen() &&
      this.#carry(() => this.onmessage({ data: frame(kind, id, payload).buffer }));
    const stream = {
      token,
      isOpen: () => this.#streams.has(id) && this.readyState === this.OPEN,
      take: (payload) => stream.onRequest?.(readMessage(requestType, payload)),
      send: (message) => tell(0, writeMessage(responseType, message)),
      end: (status = { code: "OK" }) => {
        tell(3, toUtf8(JSON.stringify(status)));
        this.#streams.delete(id);
      },
    };
    this.#streams.set(id, stream);
    this.#world.streams[shortName(open)](stream);
  }

  #carry(arrive) {
    const world = this.#world;
    this.#lastArrival = Math.max(this.#lastArrival + 0.001, world.now + Math.random() * 20);
    setTimeout(() => {
      this.#isSilent ||= world.mishap() && Math.random() < 0.2;
      if (this.#isSilent || this.readyState > this.OPEN) return;
      if (!world.isDown && !world.mishap()) return arrive();
      this.close();
      this.onclose();
    }, this.#lastArrival - world.now);
  }
}
