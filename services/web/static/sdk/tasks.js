/** Waiting and cancelling, with only what React Native and Node 20 have. */

import { cancelled } from "./refusal.js";

/**
 * Calls `react` when the signal fires, or now if it has.
 * @param {AbortSignal | undefined} signal
 * @param {() => void} react
 * @returns {() => void} Stops listening.
 */
export function onAbort(signal, react) {
  if (signal?.aborted) react();
  else signal?.addEventListener("abort", react);
  return () => signal?.removeEventListener("abort", react);
}

/**
 * Stops waiting for a promise when the signal fires.
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject).finally(onAbort(signal, () => reject(cancelled())));
  });
}

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
export function sleep(ms, signal) {
  let timer = 0;
  const slept = new Promise((wake) => (timer = setTimeout(wake, ms)));
  return unlessAborted(slept, signal).finally(() => clearTimeout(timer));
}

/**
 * Callers who come while `work` is under way share its outcome.
 * @template {unknown[]} Arguments
 * @template T
 * @param {(...given: Arguments) => Promise<T>} work
 */
export function shared(work) {
  /** @type {Promise<T> | undefined} */
  let underWay;
  return (/** @type {Arguments} */ ...given) => {
    underWay ??= work(...given).finally(() => {
      underWay = undefined;
    });
    return underWay;
  };
}

/**
 * Passes on the first value, and each that differs from the last.
 * @param {(value: boolean) => void} [listener]
 */
export function onChange(listener) {
  /** @type {boolean | undefined} */
  let last;
  return (/** @type {boolean} */ value) => {
    if (value !== last) listener?.((last = value));
  };
}

/**
 * What `produce` gives, for a `for await` loop. Leaving the loop, or the signal, stops both.
 * @template T
 * @param {(give: (item: T) => void, until: AbortSignal) => Promise<void>} produce
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<T, void, void>}
 */
export async function* iterate(produce, signal) {
  const stop = new AbortController();
  const unlisten = onAbort(signal, () => stop.abort());
  /** @type {T[]} */
  const waiting = [];
  let wake = () => {};
  let isOver = false;
  const produced = produce((item) => {
    waiting.push(item);
    wake();
  }, stop.signal);
  const finish = () => {
    isOver = true;
    wake();
  };
  produced.then(finish, finish);
  try {
    while (!stop.signal.aborted) {
      if (waiting.length) yield/** @type {T} */ (waiting.shift());
      else if (isOver) return await produced;
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
  } finally {
    unlisten();
    stop.abort();
  }
}
