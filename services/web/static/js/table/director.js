/** Plays updates out on the stage one after another, slowly enough for a person to follow. */

import { mergeView } from "../api/view.js";
import { cardName, cardRow } from "../art/cards.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { PACES, pace } from "../preferences.js";
import { h } from "../ui/dom.js";
import { narrate, spokenWith } from "./narration.js";
import { atRest, withCardPlayed } from "./seating.js";
import { SlipGuard } from "./slips.js";
import { dealSummary } from "./summary.js";

/** With less than this left on the viewer's clock, the show is cut short. */
const URGENT_MS = 10_000;
const LONGEST_BACKLOG = 6;
const LINES_KEPT = 12;

export class Director {
  /** What screen readers hear. */
  log = h("div.unseen", { role: "log" });
  #stage;
  #slips;
  #view;
  #settle;
  #left;
  /** @type {{update: Api.table.Update, deadline: number | undefined}[]} */
  #waiting = [];
  /** @type {Api.game.Trick | undefined} */
  lastTrick;
  /** Ends the current pause. */
  skip = () => {};

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {(view: Api.table.View, deadline: number | undefined) => void} settle Shows a view.
   * @param {AbortSignal} left
   */
  constructor(stage, settle, left) {
    this.#stage = stage;
    this.#slips = new SlipGuard(stage.element);
    this.#view = stage.view;
    this.#settle = settle;
    this.#left = left;
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  /** @param {Api.table.Update} update */
  add(update) {
    const { deadlineInMs } = update.view.turn;
    const deadline = deadlineInMs === undefined ? undefined : performance.now() + deadlineInMs;
    if (this.#waiting.push({ update, deadline }) === 1) this.#run();
    else if (this.#hurried()) this.skip();
  }

  /** @param {string} line */
  announce(line) {
    if (line) this.log.append(h("p", line));
    if (this.log.children.length > LINES_KEPT) this.log.firstChild?.remove();
  }

  async #run() {
    while (this.#waiting.length && !this.#left.aborted) {
      const { update, deadline } = this.#waiting[0];
      for (const event of update.events) await this.#perform(event);
      if (this.#left.aborted) return;
      this.#view = mergeView(this.#view, update);
      if (update.snapshot || update.events.some((event) => event.cardsDealt || event.cardsDrawn)) {
        const cards = this.#view.hand?.cards.map(cardName).join("; ");
        if (cards) this.announce(`${t("Your cards")}: ${cards}.`);
      }
      const passed = this.#waiting.length > 1;
      this.#settle(passed ? atRest(this.#view) : this.#view, passed ? undefined : deadline);
      if (update.events.some((event) => event.cardsDealt)) {
        this.#stage.deal();
        playSound("deal");
      }
      if (passed || !this.#view.turn.legal.length) await this.#pause(450);
      this.#waiting.shift();
    }
  }

  /** @param {Api.table.TableEvent} event */
  async #perform(event) {
    if (this.#left.aborted) return;
    const stage = this.#stage;
    const { setup, seat: viewer } = stage.view.table;
    const { cardPlayed, trickWon, runsShown, debercShown, dealScored } = event;
    const line = narrate(event, setup);
    this.announce(line);
    const [speaker, words] = spokenWith(event) ?? [];
    if (speaker !== undefined) {
      stage.seats[speaker].say(words);
      playSound("call");
    }

    if (cardPlayed && !stage.view.trick.cards.includes(cardPlayed.card)) {
      stage.show(withCardPlayed(stage.view, cardPlayed.seat, cardPlayed.card));
      playSound("card");
    } else if (trickWon) {
      await this.#takeTrick(trickWon);
    } else if (runsShown || debercShown) {
      const runs = runsShown?.runs ?? (debercShown ? [debercShown.run] : []);
      const rows = runs.map((run) => cardRow(run.cards));
      await this.#present([h("h2", line), rows], 2600);
    } else if (dealScored) {
      for (const seat of stage.seats) seat.hush();
      playSound(viewer === undefined || dealScored.seats[viewer].change > 0 ? "good" : "bad");
      await this.#present(dealSummary(dealScored, setup), 3600);
    }
  }

  /** @param {Api.game.Trick} trick */
  async #takeTrick(trick) {
    const stage = this.#stage;
    const winner = trick.winner ?? 0;
    this.lastTrick = trick;
    stage.show({ ...atRest(stage.view), trick });
    await this.#pause(1000);
    stage.trick.sweepTo(stage.placeOf(winner));
    playSound("sweep");
    await this.#pause(320);
    const { counts, tricks } = stage.view.taken;
    const taken = { counts: counts.with(winner, counts[winner] + 1), tricks: [...tricks, trick] };
    stage.show({ ...stage.view, taken, trick: { leader: winner, cards: [] } });
  }

  /**
   * Holds something up over the table, until its time is over or it is clicked.
   * @param {import("../ui/dom.js").Child} content
   * @param {number} ms
   */
  async #present(content, ms) {
    const banner = h("div.banner", { onclick: () => this.skip() }, h("div.stack", content));
    this.#stage.element.append(banner);
    await this.#pause(ms);
    banner.remove();
    if (!this.#hurried()) this.#slips.uncover();
  }

  /** @param {number} ms At the normal pace. */
  async #pause(ms) {
    if (this.#hurried()) return;
    await new Promise((resolve) => {
      this.skip = () => resolve(undefined);
      setTimeout(resolve, ms * PACES[pace.value]);
    });
  }

  #hurried() {
    const last = this.#waiting.at(-1);
    const urgent =
      last?.deadline !== undefined &&
      last.update.view.turn.legal.length > 0 &&
      last.deadline - performance.now() < URGENT_MS;
    const behind = this.#waiting.length > LONGEST_BACKLOG;
    return urgent || behind || document.hidden || !PACES[pace.value];
  }
}
