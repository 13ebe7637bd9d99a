/** A live match: shows each update, and sends the moves that the player picks. */

import { cardImage } from "../art/cards.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { withdrawOffer } from "../lobby/guided.js";
import { note } from "../lobby/seats.js";
import { Store } from "../store.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { nameOf } from "../ui/person.js";
import { keepAwake, signalTurns } from "./attention.js";
import { clock } from "./clock.js";
import { Director } from "./director.js";
import { focusFirstOffer, listenForKeys, recoverFocus } from "./keys.js";
import { AwayNote } from "./leaving.js";
import { Prompt, whyNot } from "./prompt.js";
import { results } from "./results.js";
import { atRest, withCardPlayed } from "./seating.js";
import { Stage } from "./stage.js";

export class Game {
  #link;
  #prompt = new Prompt((move) => this.#act(move));
  #away = new AwayNote();
  /** The viewer's latest move, which is shown before the table has confirmed it. */
  #made = /** @type {{turnId: number, move: Api.game.Move} | null} */ (null);
  #deadline = /** @type {number | undefined} */ (undefined);
  #askedTurn = 0;

  /**
   * @param {Api.table.View} first
   * @param {HTMLElement} board
   * @param {import("../api/match-link.js").MatchLink} link
   * @param {AbortSignal} left
   */
  constructor(first, board, link, left) {
    this.#link = link;
    this.view = new Store(first);
    this.stage = new Stage(first, board, (card, how) => {
      if (how === "played") this.#prompt.play(card);
      else if (how === "chosen") this.remark(t("Tap it again to play it."));
      else this.remark(whyNot(card, this.stage.view));
    });
    this.director = new Director(
      this.stage,
      (view, deadline) => this.#settle(view, deadline),
      left,
    );
    this.stage.hand.element.before(this.#prompt.element);
    this.stage.element.append(this.#away.element, this.director.log);
    if (!first.result) note(first.table.setup.matchId, { commitment: first.table.seedCommitment });
    listenForKeys(board, () => this.director.skip(), left);
    keepAwake(this.view, left);
    signalTurns(this.director.latestTurn, left);
  }

  /** For when the board is on the page, and can be measured and focused. */
  enter() {
    const { taken, trick } = this.stage.view;
    if (!taken.tricks.length && !trick.cards.length) this.stage.deal();
    recoverFocus(this.stage.element);
  }

  /** @param {string} words */
  remark(words) {
    if (words) this.#prompt.remark(words);
    this.director.announce(words);
  }

  /** Until a deal has a trick of its own, it is the last of the deal before. */
  get lastTrick() {
    return this.stage.view.taken.tricks.at(-1) ?? this.director.lastTrick;
  }

  showLastTrick() {
    const { table } = this.stage.view;
    const { leader = 0, cards = [], winner } = this.lastTrick ?? {};
    const played = cards.map((card, index) => {
      const seat = (leader + index) % cards.length;
      const image = cardImage(card, { class: seat === winner && "winning" });
      return h("figure", image, h("figcaption", nameOf(table.setup.seats[seat], seat)));
    });
    openDialog(t("Last trick"), h("div.last-trick", played));
  }

  /**
   * @param {Api.table.View} view
   * @param {number | undefined} deadline
   */
  #settle(view, deadline) {
    const justEnded = view.result && !this.stage.element.querySelector(".results");
    this.#deadline = deadline;
    this.view.set(view);
    this.#draw();
    if (!justEnded) return;
    note(view.table.setup.matchId, { ended: true });
    if (view.table.seat !== undefined && view.result.places.length) {
      withdrawOffer(view.table.setup.rules.game);
    }
    const shown = results(view);
    this.stage.element.append(shown);
    shown.querySelector("section")?.focus();
  }

  #draw() {
    const view = this.#withMoveMade(this.view.value);
    this.stage.show(view);
    const question = this.#prompt.show(view);
    this.#showClock(view);
    this.#away.show(view);
    if (!question) return;
    if (this.#askedTurn === view.turn.id) return recoverFocus(this.stage.element);
    this.#askedTurn = view.turn.id;
    focusFirstOffer(this.stage.element);
    this.director.announce(question);
    playSound("turn");
  }

  /** @param {Api.table.View} view */
  #withMoveMade(view) {
    if (this.#made?.turnId !== view.turn.id) return view;
    const { kind, card } = this.#made.move;
    return kind === "MOVE_KIND_CARD"
      ? withCardPlayed(view, view.table.seat ?? 0, card)
      : atRest(view);
  }

  /** @param {Api.table.View} view */
  #showClock({ turn, table }) {
    const seat = turn.legal.length ? table.seat : turn.seat;
    if (this.#deadline === undefined || seat === undefined) return;
    const { turnClock, sevenWindow } = table.setup.settings;
    const whole = turn.seat === undefined ? sevenWindow : turnClock;
    const warn = () => {
      if (!turn.legal.length || turn.seat === undefined) return;
      this.director.announce(t("Your time is running out."));
      playSound("hurry");
    };
    this.stage.seats[seat].portrait.append(clock(this.#deadline, whole, warn));
  }

  /** @param {Api.game.Move} move */
  async #act(move) {
    const made = { turnId: this.view.value.turn.id, move };
    const confirmed = this.#link.act(made.turnId, move);
    this.#made = made;
    if (!this.director.busy) this.#draw();
    if (move.kind === "MOVE_KIND_CARD") playSound("card");
    try {
      await confirmed;
    } catch (refusal) {
      if (this.#made === made) this.#made = null;
      if (!this.director.busy) this.#draw();
      throw refusal;
    }
  }
}
