/** The controls that move through a replay. */

import { t } from "../i18n.js";
import { Store } from "../store.js";
import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

const FRAME_MS = 1100;

export class Player {
  position = new Store(0);
  #frames;
  #timer = 0;
  #toggle = iconButton("play", t("Play or pause"), () => this.#play(!this.#timer), "primary");

  /**
   * @param {import("./frames.js").Frame[]} frames
   * @param {AbortSignal} left
   * @param {import("../ui/dom.js").Child} tools They stand beside the slider.
   */
  constructor(frames, left, tools) {
    this.#frames = frames;
    const slider = h("input.grow", {
      type: "range",
      max: frames.length - 1,
      "aria-label": t("Position"),
    });
    slider.oninput = () => this.seek(slider.valueAsNumber);
    this.position.watch((position) => (slider.valueAsNumber = position));
    this.element = h(
      "div.player",
      h("div.inline", slider, tools),
      h(
        "div.actions",
        iconButton("first", t("Previous deal"), () => this.#skipDeal(-1)),
        iconButton("back", t("Previous move"), () => this.seek(this.position.value - 1)),
        this.#toggle,
        iconButton("next", t("Next move"), () => this.seek(this.position.value + 1)),
        iconButton("last", t("Next deal"), () => this.#skipDeal(1)),
      ),
    );
    /** @param {KeyboardEvent} event */
    const onKey = ({ key, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step && !(target instanceof HTMLInputElement) && !document.querySelector("dialog"))
        this.seek(this.position.value + step);
    };
    addEventListener("keydown", onKey, { signal: left });
    left.addEventListener("abort", () => this.#play(false));
  }

  /** @param {number} position */
  seek(position) {
    this.#play(false);
    this.position.set(Math.max(0, Math.min(position, this.#frames.length - 1)));
  }

  /** @param {number} direction */
  #skipDeal(direction) {
    const from = Math.max(this.position.value + Math.min(direction, 0), 0);
    const wanted = this.#frames[from].view.deal.number + Math.max(direction, 0);
    const start = this.#frames.findIndex((frame) => frame.view.deal.number === wanted);
    this.seek(start < 0 ? this.#frames.length : start);
  }

  /** @param {boolean} playing */
  #play(playing) {
    clearInterval(this.#timer);
    this.#timer = playing ? setInterval(() => this.#advance(), FRAME_MS) : 0;
    fill(this.#toggle, icon(playing ? "pause" : "play"));
    if (playing) this.#advance();
  }

  #advance() {
    if (this.position.value === this.#frames.length - 1) this.#play(false);
    else this.position.set(this.position.value + 1);
  }
}
