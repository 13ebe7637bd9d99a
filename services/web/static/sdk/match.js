import { MatchLink } from "./match-link.js";
import { iterate, onAbort } from "./tasks.js";
import { mergeView } from "./view.js";

/** @import { Draft, game, table } from "./api.js" */
/** @import { Connection } from "./connection.js" */
/** @import { WholeView } from "./view.js" */

// React Native compiles `for await`, but its engine has no name for what that looks for.
/** @type {{asyncIterator?: symbol}} */ (Symbol).asyncIterator ??= Symbol("asyncIterator");

/**
 * @typedef {object} StreamOptions
 * @property {AbortSignal} [signal] Closes the stream, and ends its loop.
 * @property {(isConnected: boolean) => void} [onConnection] Told when it opens, breaks and is back.
 */

/**
 * A live match. `for await` gives each update once and in order, whatever happens to the
 * connection, and stops after the result.
 */
export class Match {
  /** False while it is connecting. */
  connected = false;
  #link;
  #stop = new AbortController();
  #updates;
  /** @type {(update: table.Update) => void} */
  #give = () => {};
  /** @type {WholeView | null} */
  #view = null;
  /** The same view with no legal moves, kept so that `view` changes only when something has. */
  #closedView = this.#view;
  #latestTurn = 0;
  /** @type {Map<number, "sent" | "stored">} */
  #answers = new Map();

  /**
   * @param {Connection} connection
   * @param {{matchId: string, ticket?: string}} seat
   * @param {"play" | "watch"} role
   * @param {StreamOptions} [options]
   */
  constructor(connection, seat, role, { signal, onConnection } = {}) {
    this.matchId = seat.matchId;
    this.#link = new MatchLink(
      connection,
      seat,
      (update) => this.#receive(update),
      (isConnected) => {
        this.connected = isConnected;
        onConnection?.(isConnected);
      },
    );
    this.#updates = this.#run(role, signal);
  }

  /**
   * The whole view as of the last update taken. A turn that has been answered, or has passed since,
   * has no legal moves.
   * @returns {WholeView}
   */
  get view() {
    if (!this.#view) throw new Error("a match has no view until `for await` has given an update");
    const { turn } = this.#view;
    if (turn.id === this.#latestTurn && !this.#answers.has(turn.id)) return this.#view;
    return (this.#closedView ??= { ...this.#view, turn: { ...turn, legal: [] } });
  }

  [Symbol.asyncIterator]() {
    return this.#updates;
  }

  /**
   * Returns once the move is stored, with the version of the update that holds it.
   * @param {Draft<game.Move>} move One of `view.turn.legal`.
   * @param {number} [turnId] For a screen that is behind `view`, the turn that it shows.
   */
  async act(move, turnId = this.view.turn.id) {
    const isFirst = !this.#answers.has(turnId);
    if (isFirst) this.#answers.set(turnId, "sent");
    try {
      const version = await this.#link.act(turnId, move);
      this.#answers.set(turnId, "stored");
      return version;
    } finally {
      if (isFirst && this.#answers.get(turnId) === "sent") this.#answers.delete(turnId);
    }
  }

  /** Hands the seat to a bot. In a rated match this is for good, and loses it. */
  async leave() {
    await this.#link.call("table.TableService/Leave", {});
  }

  /** Takes the seat back from a bot. */
  async reclaim() {
    await this.#link.call("table.TableService/Reclaim", {});
  }

  /** Ends the loop without leaving the match. A move that is on its way is still made. */
  close() {
    this.#stop.abort();
  }

  /**
   * @param {"play" | "watch"} role
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<table.Update, void, void>}
   */
  async *#run(role, signal) {
    const unlisten = onAbort(signal, () => this.close());
    const updates = iterate((/** @type {(update: table.Update) => void} */ give, until) => {
      this.#give = give;
      return this.#link[role](until);
    }, this.#stop.signal);
    try {
      for await (const update of updates) {
        this.#view = mergeView(this.#view, update);
        this.#closedView = null;
        yield update;
      }
    } finally {
      unlisten();
      this.connected = false;
    }
  }

  /** @param {table.Update} update */
  #receive(update) {
    this.#latestTurn = update.view?.turn?.id ?? 0;
    // A server that went back to a backup asks old turns again.
    if (update.snapshot) {
      for (const [id, state] of this.#answers) if (state === "stored") this.#answers.delete(id);
    }
    this.#give(update);
  }
}
