/** Calls that retry and streams that reopen, each with a token that is kept fresh. */

import { ANONYMOUS, Attempts } from "./attempts.js";
import { newId } from "./ids.js";
import { badRequest, cancelled, ignoring, Refusal } from "./refusal.js";
import { STREAMS, WITH_REQUEST_ID } from "./schema.js";
import { onAbort, unlessAborted } from "./tasks.js";

/** @import { Calls, Streams } from "./api.js" */
/** @import { Credentials } from "./attempts.js" */
/** @import { Stream } from "./socket.js" */
/** @import { Transport } from "./transport.js" */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Stops the waiting. The call may still take effect.
 * @property {number} [patienceMs] How long to keep trying while the server is away.
 * @property {number} [timeoutMs] How long one try may take.
 */

/**
 * @template {keyof Streams} Name
 * @typedef {object} Handlers
 * @property {(stream: Stream<Name>) => void} open Sends the requests of each opening.
 * @property {(message: Streams[Name]["response"]) => void} receive
 * @property {(cause: Refusal) => void} [broke]
 * @property {() => boolean} [isOver] Unless it says so, even a stream that ends well is reopened.
 * @property {Credentials} [credentials]
 */

const PATIENCE_MS = 60_000;
/** Until a server has answered, the address may simply be wrong. */
const FIRST_CONTACT_MS = 2000;
const LONGEST_WAIT_MS = 5000;
/** Each try starts from the beginning, so an outage is soon reported. */
const EXPORT_PATIENCE_MS = 5000;

export class Connection {
  /** Gives the credentials of one call or stream. A `Session` puts its own here. */
  credentials = () => ANONYMOUS;
  #transport;
  #patienceMs;
  #longestWaitMs;
  #hasAnswered = false;
  #isClosed = false;
  /** @type {Set<AbortController>} */
  #underWay = new Set();

  /**
   * @param {Transport} transport
   * @param {{patienceMs?: number, longestWaitMs?: number}} [limits] For calls. One that is asked
   *   to wait for longer than `longestWaitMs` fails.
   */
  constructor(transport, { patienceMs, longestWaitMs = LONGEST_WAIT_MS } = {}) {
    this.#transport = transport;
    this.#patienceMs = patienceMs;
    this.#longestWaitMs = longestWaitMs;
  }

  /**
   * Every call of the API is safe to repeat, once it has its `requestId`.
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Calls[Name]["request"]} request
   * @param {CallOptions & {credentials?: Credentials, cookies?: boolean}} [options]
   * @returns {Promise<Calls[Name]["response"]>}
   */
  async call(name, request, options = {}) {
    const { requestId } = /** @type {{requestId?: string}} */ (request);
    const filled = {
      ...request,
      ...(WITH_REQUEST_ID.has(name) && { requestId: requestId || newId() }),
    };
    return this.#within(options.signal, async (signal) => {
      const attempts = this.#attemptsAtCall(options, signal);
      for (;;) {
        const token = await attempts.begin();
        try {
          const answer = await this.#transport.post(name, filled, { ...options, token, signal });
          this.#hasAnswered = true;
          return answer;
        } catch (error) {
          await attempts.failed(error);
        }
      }
    });
  }

  /**
   * Keeps a stream open until it is over, is refused for good, or `until` fires.
   * @template {keyof Streams} Name
   * @param {Name} name
   * @param {Handlers<Name>} handlers
   * @param {AbortSignal} [until]
   */
  async follow(name, handlers, until) {
    const { open, receive, broke, isOver, credentials = this.credentials() } = handlers;
    if (!(name in STREAMS)) throw badRequest(`there is no stream named ${name}`);
    await this.#within(until, async (signal) => {
      const attempts = new Attempts(credentials, signal);
      while (!signal.aborted) {
        const token = await attempts.begin();
        if (signal.aborted) return;
        // A match does its own counting of heartbeats.
        const isNews = name.startsWith("table.") ? () => true : heartbeatFilter();
        const stream = this.#transport.socketFor(name).open(name, token, (message) => {
          this.#hasAnswered = true;
          attempts.succeeded();
          if (isNews(message)) receive(message);
        });
        const cause = await read(stream, open, signal);
        if (signal.aborted || isOver?.()) return;
        await attempts.failed(cause, broke);
      }
    }).catch(ignoring("CANCELLED"));
  }

  /**
   * A stream that has an end, tried again as a call is.
   * @template {keyof Streams} Name
   * @param {Name} name
   * @param {() => Streams[Name]["request"]} ask Gives each try's request. Patience starts afresh
   *   when that has changed.
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<Streams[Name]["response"], void, void>}
   */
  async *download(name, ask, options = {}) {
    const { signal, end } = this.#begin(options.signal);
    const attempts = this.#attemptsAtCall(options, signal);
    try {
      for (;;) {
        const [token, request] = [await attempts.begin(), ask()];
        try {
          return yield* this.#transport.download(name, request, { token, signal });
        } catch (error) {
          if (signal.aborted) throw cancelled();
          if (JSON.stringify(ask()) !== JSON.stringify(request)) attempts.succeeded();
          await attempts.failed(error);
        }
      }
    } finally {
      end();
    }
  }

  /**
   * All that the server holds about the player, as one JSON document, whole or not at all.
   * @param {CallOptions} [options]
   */
  async exportData(options) {
    let whole = "";
    const afresh = () => {
      whole = "";
      return {};
    };
    const briefly = { patienceMs: EXPORT_PATIENCE_MS, ...options };
    for await (const { text } of this.download("lobby.DataService/ExportData", afresh, briefly)) {
      whole += text;
    }
    return whole;
  }

  close() {
    this.#isClosed = true;
    for (const stop of this.#underWay) stop.abort();
    this.#transport.closeSockets();
  }

  /**
   * @param {CallOptions & {credentials?: Credentials}} options
   * @param {AbortSignal} signal
   */
  #attemptsAtCall({ credentials = this.credentials(), patienceMs = this.#patienceMs }, signal) {
    return new Attempts(credentials, signal, {
      patienceMs: ({ reason }) => {
        this.#hasAnswered ||= Boolean(reason);
        return patienceMs ?? (this.#hasAnswered ? PATIENCE_MS : FIRST_CONTACT_MS);
      },
      longestWaitMs: this.#longestWaitMs,
    });
  }

  /**
   * Gives a signal that fires with the caller's, or when the connection is closed.
   * @param {AbortSignal} [until]
   */
  #begin(until) {
    const stop = new AbortController();
    const unlisten = onAbort(until, () => stop.abort());
    this.#underWay.add(stop);
    if (this.#isClosed) stop.abort();
    const end = () => {
      unlisten();
      this.#underWay.delete(stop);
    };
    return { signal: stop.signal, end };
  }

  /**
   * @template T
   * @param {AbortSignal | undefined} until
   * @param {(signal: AbortSignal) => Promise<T>} work
   */
  #within(until, work) {
    const { signal, end } = this.#begin(until);
    return unlessAborted(work(signal), signal).finally(end);
  }
}

/**
 * Gives the reason for which one opening of a stream ended.
 * @template {keyof Streams} Name
 * @param {Stream<Name>} stream
 * @param {(stream: Stream<Name>) => void} open
 * @param {AbortSignal} signal
 * @returns {Promise<Refusal>}
 */
async function read(stream, open, signal) {
  const cause = stream.ended.then(
    () => new Refusal({ code: "UNAVAILABLE", message: "the server ended the stream" }),
    (refusal) => refusal,
  );
  const unlisten = onAbort(signal, stream.drop);
  try {
    open(stream);
    return await cause;
  } finally {
    unlisten();
    stream.drop();
  }
}

/** A heartbeat is empty, or repeats the last message of its kind. */
function heartbeatFilter() {
  const latest = new Map([["", "{}"]]);
  return (/** @type {object} */ message) => {
    const [kind, text] = [Object.keys(message).join(), JSON.stringify(message)];
    const isNews = latest.get(kind) !== text;
    latest.set(kind, text);
    return isNews;
  };
}
