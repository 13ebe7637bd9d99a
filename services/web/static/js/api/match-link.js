/** A match's stream: it resumes after a break, and repeats an unanswered move. */

import { Store } from "../store.js";
import { follow } from "./calls.js";
import { withToken } from "./session.js";
import { ignoring, newId, Refusal } from "./transport.js";

/** Three heartbeats. */
const SILENCE_MS = 30_000;

export class MatchLink {
  connected = new Store(true);
  #matchId;
  #ticket;
  #onUpdate;
  #version = 0;
  #watchdog = 0;
  #drop = () => {};
  /** @type {import("./transport.js").Stream<"table.TableService/Play"> | undefined} */
  #stream;
  /** @type {Map<string, PromiseWithResolvers<void> & {command: Api.Draft<Api.table.Command>}>} */
  #unanswered = new Map();

  /**
   * @param {string} matchId
   * @param {string | undefined} ticket It works even while the lobby is away.
   * @param {(update: Api.table.Update) => void} onUpdate
   */
  constructor(matchId, ticket, onUpdate) {
    this.#matchId = matchId;
    this.#ticket = ticket;
    this.#onUpdate = onUpdate;
  }

  /**
   * Plays, or for someone who has no seat watches, until the match ends or `until` fires.
   * @param {AbortSignal} until
   */
  async run(until) {
    const handlers = {
      receive: this.#receive.bind(this),
      broke: () => this.connected.set(false),
      authorize: this.#authorize.bind(this),
    };
    try {
      await follow("table.TableService/Play", { ...handlers, open: this.#join.bind(this) }, until);
    } catch (refusal) {
      ignoring("NOT_SEATED")(refusal);
      await follow(
        "table.TableService/Watch",
        { ...handlers, open: this.#watch.bind(this) },
        until,
      );
    } finally {
      clearTimeout(this.#watchdog);
    }
  }

  /**
   * Returns once the move is in the log.
   * @param {number} turnId
   * @param {Api.game.Move} move
   * @returns {Promise<void>}
   */
  act(turnId, move) {
    const command = { id: newId(), turnId, move };
    /** @type {PromiseWithResolvers<void>} */
    const answer = Promise.withResolvers();
    this.#unanswered.set(command.id, { ...answer, command });
    this.#stream?.send({ command });
    return answer.promise;
  }

  /**
   * @template T
   * @param {(token: string) => Promise<T>} attempt
   */
  async #authorize(attempt) {
    try {
      if (this.#ticket) return await attempt(this.#ticket);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "UNAUTHENTICATED")) throw error;
      this.#ticket = undefined;
    }
    return withToken(attempt);
  }

  /** @param {import("./transport.js").Stream<"table.TableService/Play">} stream */
  #join(stream) {
    this.#stream = stream;
    this.#drop = () => stream.drop();
    stream.send({ join: { matchId: this.#matchId, afterVersion: this.#version } });
    for (const { command } of this.#unanswered.values()) stream.send({ command });
    this.#expectMore();
  }

  /** @param {import("./transport.js").Stream<"table.TableService/Watch">} stream */
  #watch(stream) {
    this.#drop = () => stream.drop();
    stream.send({ matchId: this.#matchId, afterVersion: this.#version });
    this.#expectMore();
  }

  /** @param {Partial<Api.table.PlayResponse>} response */
  #receive({ update, heartbeat, confirmation, refusal }) {
    this.#expectMore();
    if (!this.connected.value) this.connected.set(true);
    if (update) this.#take(update);
    if (heartbeat && heartbeat.version > this.#version) this.#drop();
    if (confirmation) this.#answer(confirmation.commandId)?.resolve();
    if (refusal?.reason === "TRY_AGAIN") this.#drop();
    else if (refusal) {
      this.#answer(refusal.commandId)?.reject(new Refusal({ ...refusal, code: "" }));
    }
  }

  /** @param {Api.table.Update} update */
  #take(update) {
    const restates = update.version === this.#version && !update.events.length;
    if (update.snapshot || restates || update.version === this.#version + 1) {
      this.#version = update.version;
      this.#onUpdate(update);
    } else if (update.version > this.#version) {
      this.#drop();
    }
  }

  /** @param {string} commandId */
  #answer(commandId) {
    const waiting = this.#unanswered.get(commandId);
    this.#unanswered.delete(commandId);
    return waiting;
  }

  #expectMore() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#drop(), SILENCE_MS);
  }
}
