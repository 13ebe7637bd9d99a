/**
 * A value that screens can watch.
 * @template T
 */
export class Store {
  /** @type {Set<(value: T) => void>} */
  #watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const watcher of [...this.#watchers]) watcher(value);
  }

  /**
   * Calls `watcher` now and after each change.
   * @param {(value: T) => void} watcher
   * @param {AbortSignal} [until]
   */
  watch(watcher, until) {
    if (until?.aborted) return;
    this.#watchers.add(watcher);
    until?.addEventListener("abort", () => this.#watchers.delete(watcher));
    watcher(this.value);
  }
}

/**
 * A store that outlives the page, and that all tabs share.
 * @template T
 * @extends {Store<T>}
 */
export class Saved extends Store {
  #key;
  #fallback;

  /**
   * @param {string} name
   * @param {T} fallback
   */
  constructor(name, fallback) {
    super(fallback);
    this.#key = `trickhall.${name}`;
    this.#fallback = fallback;
    this.reread();
    addEventListener("storage", ({ key }) => key === this.#key && this.reread());
  }

  reread() {
    const text = localStorage.getItem(this.#key);
    super.set(text === null ? this.#fallback : JSON.parse(text));
  }

  /** @param {T} value */
  set(value) {
    localStorage.setItem(this.#key, JSON.stringify(value));
    super.set(value);
  }
}
