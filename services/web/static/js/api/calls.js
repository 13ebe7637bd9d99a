/** The public API as the screens use it: signed in, and patient with a server that is away. */

import { backOff, retrying, sleep } from "./retries.js";
import { STALE, withToken } from "./session.js";
import { post, Refusal, Stream } from "./transport.js";

/**
 * @template {keyof Api.Calls} Name
 * @param {Name} name
 * @param {Api.Calls[Name]["request"]} request
 * @returns {Promise<Api.Calls[Name]["response"]>}
 */
export function call(name, request = {}) {
  return retrying(() => withToken((token) => post(name, request, token)));
}

/**
 * Keeps a stream open until it ends well, is refused for good, or `until` fires.
 * @template {keyof Api.Streams} Name
 * @param {Name} name
 * @param {object} handlers
 * @param {(stream: Stream<Name>) => void} handlers.open Sends the requests of each opening.
 * @param {(message: Api.Streams[Name]["response"]) => void} handlers.receive
 * @param {(cause: Refusal) => void} [handlers.broke]
 * @param {typeof withToken} [handlers.authorize]
 * @param {AbortSignal} [until]
 */
export async function follow(name, { open, receive, broke, authorize = withToken }, until) {
  let failures = 0;

  /** @param {string} token */
  async function listen(token) {
    if (until?.aborted) return;
    // A match's link does its own counting of heartbeats.
    const isNews = name.startsWith("table.") ? () => true : heartbeatFilter();
    const stream = new Stream(name, token, (message) => {
      failures = 0;
      if (isNews(message)) receive(message);
    });
    const drop = () => stream.drop();
    until?.addEventListener("abort", drop);
    addEventListener("offline", drop);
    try {
      open(stream);
      await stream.ended;
    } finally {
      until?.removeEventListener("abort", drop);
      removeEventListener("offline", drop);
    }
  }

  while (!until?.aborted) {
    try {
      return await authorize(listen);
    } catch (error) {
      if (until?.aborted) return;
      if (!(error instanceof Refusal && worthReopening(error))) throw error;
      broke?.(error);
      await Promise.all([sleep(error.retryAfterMs), backOff(failures++)]);
    }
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

/**
 * A stream may outlast even a renewed token. The next opening renews that, or signs out.
 * @param {Refusal} refusal
 */
function worthReopening({ passing, reason }) {
  return passing || ["TOO_SLOW", "TOO_MANY_STREAMS", "RATE_LIMITED", ...STALE].includes(reason);
}
