/** Plays updates out on the stage one after another, slowly enough for a person to follow. */

import { mergeView } from "../api/view.js";
import { cardName, cardRow } from "../art/cards.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { inTournament } from "../lobby/costs.js";
import { PACES, pace } from "../preferences.js";
import { Store } from "../store.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { holdOff } from "../ui/slips.js";
import { focusUnlessOccupied } from "./keys.js";
import { narrate, narrateInFull, spokenWith } from "./narration.js";
import { remarksOn } from "./remarks.js";
import { atRest, withCardPlayed } from "./seating.js";
import { dealSummary, sentences, summaryTitle } from "./summary.js";

/** With less than this left on the viewer's clock, the show is cut short. */
const URGENT_MS = 10_000;
const LONGEST_BACKLOG = 6;
const LINES_KEPT = 12;
const RUNS_MS = 2600;
const SUMMARY_MS = 4000;
const REMARK_MS = 2000;
const LONGEST_READING_MS = 8000;
/** Reading takes time at any pace. */
const QUICKEST_READING = 0.6;

export class Director {
  /** What screen readers hear. */
  log = h("div.unseen", { role: "log" });
  #stage;
  #isAlone;
  #view;
  #settle;
  #left;
  /** @type {{update: Api.table.Update, deadline: number | undefined}[]} */
  #waiting = [];
  /** @type {Api.game.Trick | undefined} */
  lastTrick;
  /** Ends the current pause. */
  skip = () => {};
  /** @type {(line: Api.game.ScoreLine) => void} */
  onSummary = () => {};

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {(view: Api.table.View, deadline: number | undefined) => void} settle Shows a view.
   * @param {AbortSignal} left
   */
  constructor(stage, settle, left) {
    this.#stage = stage;
    const { setup, seat } = stage.view.table;
    this.#isAlone =
      !inTournament(setup) && setup.seats.every((occupant, at) => at === seat || occupant.bot);
    this.#view = stage.view;
    this.#settle = settle;
    this.#left = left;
    /** As the table has it, however far behind the show is. */
    this.latestTurn = new Store(stage.view.turn);
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  /** @param {Api.table.Update} update */
  add(update) {
    this.latestTurn.set(update.view.turn);
    const { deadlineInMs } = update.view.turn;
    const deadline = deadlineInMs === undefined ? undefined : performance.now() + deadlineInMs;
    if (this.#waiting.push({ update, deadline }) === 1) this.#run();
    else this.#endPauseIn(this.#spareMs());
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
    this.announce(narrateInFull(event, setup));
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
      const lost = remarksOn(runsShown, setup);
      const ms = lost.length ? readingTime(RUNS_MS, lost) : RUNS_MS * PACES[pace.value];
      await this.#present([h("h2", narrate(event, setup)), rows, sentences(lost)], ms);
    } else if (dealScored) {
      for (const seat of stage.seats) seat.hush();
      playSound(viewer === undefined || dealScored.seats[viewer].change > 0 ? "good" : "bad");
      await this.#sumUp(dealScored);
    }
  }

  /**
   * With nobody else waiting and no wish for speed, a summary stays until it is dismissed.
   * @param {Api.game.ScoreLine} line
   */
  #sumUp(line) {
    const { setup } = this.#stage.view.table;
    this.onSummary(line);
    const waits = this.#isAlone && PACES[pace.value] >= 1;
    const onward = button(t("Continue"), () => this.skip(), { class: "primary" });
    const content = [h("h2", summaryTitle(line)), ...dealSummary(line, setup), onward];
    return this.#present(content, waits ? Infinity : readingTime(SUMMARY_MS, line.remarks));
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
    if (Math.min(ms, this.#spareMs()) <= 0) return;
    const board = this.#stage.element;
    const banner = h("div.banner.passing", { onclick: () => this.skip() }, h("div.stack", content));
    board.append(banner);
    focusUnlessOccupied(banner.querySelector("button"));
    await this.#wait(ms);
    banner.remove();
    // It may have gone just as it was being pressed.
    holdOff(board);
  }

  /** @param {number} ms At the normal pace. */
  #pause(ms) {
    return this.#wait(document.hidden ? 0 : ms * PACES[pace.value]);
  }

  /** @param {number} ms */
  async #wait(ms) {
    const allowed = Math.min(ms, this.#spareMs());
    if (allowed <= 0) return;
    await new Promise((resolve) => {
      this.skip = () => resolve(undefined);
      this.#endPauseIn(allowed);
    });
  }

  /** @param {number} ms */
  #endPauseIn(ms) {
    if (ms <= 0) this.skip();
    else if (ms < Infinity) setTimeout(this.skip, ms);
  }

  /** How long the show may hold things up. */
  #spareMs() {
    const isBehind = document.hidden || this.#waiting.length > LONGEST_BACKLOG;
    if (isBehind && !this.#isAlone) return 0;
    const last = this.#waiting.at(-1);
    if (last?.deadline === undefined || !last.update.view.turn.legal.length) return Infinity;
    return last.deadline - performance.now() - URGENT_MS;
  }
}

/**
 * @param {number} ms At the normal pace, with no remark.
 * @param {unknown[]} remarks
 */
const readingTime = (ms, remarks) =>
  Math.min(ms + REMARK_MS * remarks.length, LONGEST_READING_MS) *
  Math.max(PACES[pace.value], QUICKEST_READING);
