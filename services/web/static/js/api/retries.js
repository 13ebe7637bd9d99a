import { Refusal } from "./transport.js";

const PATIENCE_MS = 8000;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Waits longer after each failure, and at random so that clients do not return all at once.
 * @param {number} failures
 */
export const backOff = (failures) =>
  sleep(Math.min(100 * 2 ** failures, 2000) * (0.5 + Math.random() / 2));

/**
 * Repeats a call while the server is away. Every call of the API is safe to repeat.
 * @template T
 * @param {() => Promise<T>} attempt
 */
export async function retrying(attempt) {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Refusal && error.passing) || Date.now() > giveUpAt) throw error;
      await backOff(failures);
    }
  }
}
