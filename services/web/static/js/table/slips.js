/** Keeps a press that was meant for one thing from landing on what has just taken its place. */

const GUARDED = ".hand button, .offers button, .results .button";
const DOUBLE_PRESS = { ms: 350, pixels: 20 };
const REACTION_MS = 250;

export class SlipGuard {
  #last = { timeStamp: -Infinity, x: 0, y: 0 };
  #uncoveredAt = -Infinity;

  /** @param {HTMLElement} board */
  constructor(board) {
    board.addEventListener("click", (event) => this.#judge(event), { capture: true });
    board.addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    });
  }

  /** Something that covered the board has gone, perhaps just as it was being pressed. */
  uncover() {
    this.#uncoveredAt = performance.now();
  }

  /** @param {MouseEvent} event */
  #judge(event) {
    const { timeStamp, x, y, detail, target } = event;
    // A keyboard's or a screen reader's click is aimed at a control, and not at a place.
    if (!detail) return;
    const isDouble =
      timeStamp - this.#last.timeStamp < DOUBLE_PRESS.ms &&
      Math.hypot(x - this.#last.x, y - this.#last.y) < DOUBLE_PRESS.pixels;
    const isSlip = isDouble || timeStamp - this.#uncoveredAt < REACTION_MS;
    if (isSlip && /** @type {Element} */ (target).closest(GUARDED)) {
      event.stopPropagation();
      event.preventDefault();
    } else this.#last = { timeStamp, x, y };
  }
}
