/** A match's stream, as the table's screen uses it. */

import { MatchLink as Link } from "../../sdk/match-link.js";
import { Store } from "../store.js";
import "./session.js";
import { connection, ignoring } from "./transport.js";

export class MatchLink extends Link {
  connected = new Store(true);

  /**
   * @param {string} matchId
   * @param {string | undefined} ticket
   * @param {(update: Api.table.Update) => void} onUpdate
   */
  constructor(matchId, ticket, onUpdate) {
    super(
      connection,
      { matchId, ticket },
      (update) => onUpdate(/** @type {Api.table.Update} */ (update)),
      (isConnected) => this.connected.set(isConnected),
    );
  }

  /**
   * Plays, or for someone who has no seat watches, until the match ends or `until` fires.
   * @param {AbortSignal} until
   */
  async run(until) {
    try {
      await this.play(until);
    } catch (refusal) {
      ignoring("NOT_SEATED")(refusal);
      await this.watch(until);
    }
  }
}
