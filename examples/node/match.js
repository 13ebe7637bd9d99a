// Plays one seat to the end of its match, through any number of broken connections.

import { randomUUID } from "node:crypto";
import { bearer, send } from "./client.js";
import { Refusal, retrying, tryAgain } from "./refusals.js";

const SILENCE_MS = 30_000;
const TOO_LATE = ["STALE_TURN", "MATCH_OVER"];

/** Each part that came replaces the old one, and the score sheet grows. */
function merged(view, update) {
  if (update.snapshot) return update.view;
  const parts = Object.entries(update.view).filter(([, part]) => part !== null);
  return { ...view, ...Object.fromEntries(parts), sheet: [...view.sheet, ...update.view.sheet] };
}

export class Match {
  view = null;
  #version = 0;
  #answeredTurn = 0;
  #unanswered = new Map();
  #client;
  #matchId;
  #ticket;
  #player;

  /** `player.choose(view)` picks a legal move, and `player.confirmed(move)` hears it is stored. */
  constructor(client, { matchId, ticket }, player) {
    this.#client = client;
    this.#matchId = matchId;
    this.#ticket = ticket;
    this.#player = player;
  }

  /** Returns the final view. */
  async play() {
    await this.#retrying((heard) => this.#follow(heard));
    // A stream that ends with the match may leave a move unanswered.
    for (const command of this.#unanswered.values()) {
      const request = { matchId: this.#matchId, command };
      const act = async () => send(this.#client.table, "Act", request, await this.#token());
      await this.#retrying(act).then(
        () => this.#settle(command.id),
        (refusal) => this.#settle(command.id, refusal),
      );
    }
    return this.view;
  }

  /** Reads one stream to the end of the match, or throws why it should be opened again. */
  async #follow(heard) {
    const stream = this.#client.table.Play(bearer(await this.#token()));
    const silence = setTimeout(() => stream.cancel(), SILENCE_MS);
    try {
      stream.write({ join: { matchId: this.#matchId, afterVersion: this.#version } });
      for (const command of this.#unanswered.values()) stream.write({ command });
      for await (const response of stream) {
        heard();
        silence.refresh();
        this.#receive(response);
        const command = this.#nextCommand();
        if (command) stream.write({ command });
      }
      if (!this.view?.result) throw tryAgain("the stream ended before the match");
    } catch (error) {
      throw error.metadata ? Refusal.fromCall(error) : error;
    } finally {
      clearTimeout(silence);
      stream.on("error", () => {}).cancel();
    }
  }

  #receive({ update, heartbeat, confirmation, refusal }) {
    if (update) {
      if (!update.snapshot && update.version > this.#version + 1)
        throw tryAgain("missed an update");
      // An update with no events restates the turn, at the version that we already have.
      if (update.snapshot || update.version > this.#version || !update.events.length) {
        this.view = merged(this.view, update);
        this.#version = update.version;
      }
    }
    if (heartbeat?.version > this.#version) throw tryAgain("missed an update");
    if (confirmation) this.#settle(confirmation.commandId);
    if (refusal) this.#settle(refusal.commandId, new Refusal(refusal));
  }

  #nextCommand() {
    const turn = this.view?.turn;
    if (!turn?.legal.length || turn.id === this.#answeredTurn) return null;
    const command = { id: randomUUID(), turnId: turn.id, move: this.#player.choose(this.view) };
    this.#answeredTurn = turn.id;
    this.#unanswered.set(command.id, command);
    return command;
  }

  #settle(commandId, refusal) {
    // One that asks us to wait leaves the command unanswered, so the next stream resends it.
    if (refusal && !TOO_LATE.includes(refusal.reason)) throw refusal;
    const command = this.#unanswered.get(commandId);
    this.#unanswered.delete(commandId);
    if (command && !refusal) this.#player.confirmed(command.move);
  }

  /** The ticket needs no lobby. Once it is refused, the access token takes its place. */
  async #token() {
    return this.#ticket || this.#client.accessToken();
  }

  #retrying(attempt) {
    return retrying(attempt, async () => {
      if (!this.#ticket) await this.#client.refresh();
      this.#ticket = "";
    });
  }
}
