/** A match's stream: it gives each update once and in order, and makes each move once. */

import { newId } from "./ids.js";
import { Refusal } from "./refusal.js";
import { CODES } from "./schema.js";
import { onChange } from "./tasks.js";

/** @import { Calls, Draft, game, table } from "./api.js" */
/** @import { Credentials } from "./attempts.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Stream } from "./socket.js" */

/**
 * @typedef {object} Unanswered
 * @property {Draft<table.Command>} command
 * @property {(version: number | Promise<number>) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {number} [timer] For sending it again.
 */

/** For a refusal that names no wait. */
const RESEND_MS = 250;

export class MatchLink {
  #connection;
  #matchId;
  #ticket;
  #login;
  #onUpdate;
  #tell;
  #isPlaying = false;
  #hasResult = false;
  #version = 0;
  /** @type {Stream<"table.TableService/Play"> | undefined} */
  #stream;
  #drop = () => {};
  /** @type {Map<string, Unanswered>} */
  #unanswered = new Map();

  /**
   * @param {Connection} connection
   * @param {{matchId: string, ticket?: string}} seat A ticket works even while the lobby is away.
   * @param {(update: table.Update) => void} onUpdate
   * @param {(isConnected: boolean) => void} onConnection Told when that changes.
   */
  constructor(connection, { matchId, ticket = "" }, onUpdate, onConnection) {
    this.#connection = connection;
    this.#matchId = matchId;
    this.#ticket = ticket;
    this.#login = connection.credentials();
    // Binds the login to the present player now, which a ticket would put off.
    this.#login.token().catch(() => {});
    this.#onUpdate = onUpdate;
    this.#tell = onChange(onConnection);
  }

  /**
   * Returns when the match ends or `until` fires.
   * @param {AbortSignal} until
   */
  async play(until) {
    this.#isPlaying = true;
    try {
      await this.#follow("table.TableService/Play", until, (stream) => {
        this.#stream = stream;
        stream.send({ join: { matchId: this.#matchId, afterVersion: this.#version } });
        for (const move of this.#unanswered.values()) this.#send(move);
      });
    } finally {
      this.#isPlaying = false;
      for (const [id, { command }] of this.#unanswered) {
        this.#answered(id)?.resolve(this.#actByCall(command));
      }
    }
  }

  /** @param {AbortSignal} until */
  watch(until) {
    return this.#follow("table.TableService/Watch", until, (stream) => {
      stream.send({ matchId: this.#matchId, afterVersion: this.#version });
    });
  }

  /**
   * Gives the move's version once it is in the log.
   * @param {number} turnId
   * @param {Draft<game.Move>} move
   * @returns {Promise<number>}
   */
  act(turnId, move) {
    const command = { id: newId(), turnId, move };
    if (!this.#isPlaying) return this.#actByCall(command);
    return new Promise((resolve, reject) => {
      const unanswered = { command, resolve, reject };
      this.#unanswered.set(command.id, unanswered);
      this.#send(unanswered);
    });
  }

  /**
   * @template {"table.TableService/Act" | "table.TableService/Leave"
   *   | "table.TableService/Reclaim"} Name
   * @param {Name} name
   * @param {Calls[Name]["request"]} request
   * @returns {Promise<Calls[Name]["response"]>}
   */
  call(name, request) {
    const credentials = this.#ticketFirst();
    return this.#connection.call(name, { ...request, matchId: this.#matchId }, { credentials });
  }

  /** @param {Draft<table.Command>} command */
  async #actByCall(command) {
    const { confirmation } = await this.call("table.TableService/Act", { command });
    return confirmation?.version ?? 0;
  }

  /**
   * @template {"table.TableService/Play" | "table.TableService/Watch"} Name
   * @param {Name} name
   * @param {AbortSignal} until
   * @param {(stream: Stream<Name>) => void} join
   */
  #follow(name, until, join) {
    return this.#connection.follow(
      name,
      {
        open: (stream) => {
          this.#drop = stream.drop;
          join(stream);
        },
        receive: (response) => this.#receive(response),
        broke: () => this.#tell(false),
        isOver: () => this.#hasResult,
        credentials: this.#ticketFirst(),
      },
      until,
    );
  }

  /** @returns {Credentials} */
  #ticketFirst() {
    const login = this.#login;
    const ticket = this.#ticket;
    return {
      token: async () => this.#ticket || login.token(),
      renew: async (refused, why) => {
        if (refused !== ticket) return login.renew(refused, why);
        if (!(await login.token())) throw why;
        this.#ticket = "";
      },
    };
  }

  /** @param {Unanswered} move */
  #send({ command, timer }) {
    clearTimeout(timer);
    try {
      this.#stream?.send({ command });
    } catch (malformed) {
      this.#answered(command.id ?? "")?.reject(malformed);
    }
  }

  /** @param {Partial<table.PlayResponse>} response */
  #receive({ update, heartbeat, confirmation, refusal }) {
    this.#tell(true);
    if (confirmation) this.#answered(confirmation.commandId)?.resolve(confirmation.version);
    if (update) this.#take(update);
    if (heartbeat && heartbeat.version > this.#version) this.#drop();
    if (refusal) this.#refused(refusal);
  }

  /** @param {table.Update} update */
  #take(update) {
    const restates = update.version === this.#version && !update.events.length;
    if (update.snapshot || restates || update.version === this.#version + 1) {
      this.#version = update.version;
      this.#hasResult ||= Boolean(update.view?.result);
      this.#onUpdate(update);
    } else if (update.version > this.#version) {
      this.#drop();
    }
  }

  /** @param {table.Refusal} refusal */
  #refused({ commandId, code, reason, message, retryAfterMs }) {
    const move = this.#unanswered.get(commandId);
    if (reason === "TRY_AGAIN") this.#drop();
    else if (move && reason === "RATE_LIMITED") {
      clearTimeout(move.timer);
      move.timer = setTimeout(() => this.#send(move), retryAfterMs || RESEND_MS);
    } else this.#answered(commandId)?.reject(new Refusal({ code: CODES[code], reason, message }));
  }

  /** @param {string} commandId */
  #answered(commandId) {
    const move = this.#unanswered.get(commandId);
    this.#unanswered.delete(commandId);
    clearTimeout(move?.timer);
    return move;
  }
}
