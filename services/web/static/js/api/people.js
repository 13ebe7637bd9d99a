/** Names and avatars, each fetched once, and many to a call. */

import { t } from "../i18n.js";
import { Store } from "../store.js";
import { call } from "./calls.js";
import { ignoring } from "./transport.js";

const BATCH = 100;
const AGAIN_MS = 3000;

/**
 * A name has no place for a Try again button, so it asks again by itself.
 * @template T
 * @param {() => Promise<T>} ask
 * @returns {Promise<T>}
 */
function untilAnswered(ask) {
  return ask().catch(async (refusal) => {
    if (!refusal.passing && !["RATE_LIMITED", "INTERNAL"].includes(refusal.reason)) throw refusal;
    await new Promise((resolve) => setTimeout(resolve, refusal.retryAfterMs || AGAIN_MS));
    return untilAnswered(ask);
  });
}

/**
 * @template Key, Value
 * @param {(keys: Key[]) => Promise<Value[] | undefined>} fetchAll Answers in the order asked.
 * @returns {(key: Key) => Store<Value | null>}
 */
function cached(fetchAll) {
  /** @type {Map<Key, Store<Value | null>>} */
  const stores = new Map();
  /** @type {Key[]} */
  const wanted = [];

  async function fetchWanted() {
    const keys = wanted.splice(0, BATCH);
    if (wanted.length) fetchWanted();
    const values = await untilAnswered(() => fetchAll(keys)).catch(ignoring());
    keys.forEach((key, index) => {
      if (values) stores.get(key)?.set(values[index]);
      else stores.delete(key);
    });
  }

  return (key) => {
    const store = stores.get(key) ?? new Store(/** @type {Value | null} */ (null));
    if (!stores.has(key) && wanted.push(key) === 1) queueMicrotask(fetchWanted);
    stores.set(key, store);
    return store;
  };
}

export const profileOf = cached(async (/** @type {string[]} */ playerIds) => {
  return (await call("lobby.ProfileService/GetProfiles", { playerIds })).profiles;
});

export const avatarSvg = cached(async (/** @type {number[]} */ numbers) => {
  const { avatars } = await call("lobby.ProfileService/GetAvatars", { numbers });
  return numbers.map((number) => avatars.find((avatar) => avatar.number === number)?.svg);
});

/** @param {Api.lobby.Profile | null} profile */
export function nameIn(profile) {
  return profile?.deleted ? t("Former player") : (profile?.name ?? "…");
}
