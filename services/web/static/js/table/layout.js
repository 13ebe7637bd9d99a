/** The frame round a board: a bar above, and a side panel that is a drawer on small screens. */

import { t } from "../i18n.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { openSettings } from "../ui/settings.js";
import { describeRules, GAMES } from "../ui/words.js";

/** @import { Child } from "../ui/dom.js" */

export class TableLayout {
  #aside = h("aside");
  #tools = h("div.tools");

  /**
   * @param {Api.game.Rules} rules
   * @param {HTMLElement} board
   * @param {() => void} back
   */
  constructor(rules, board, back) {
    this.subtitle = h("small", describeRules(rules));
    const bar = h(
      "header.bar",
      iconButton("back", t("Back"), back),
      h("div.grow", h("h1", GAMES[rules.game]), this.subtitle),
      this.#tools,
      iconButton("sliders", t("Settings"), openSettings),
    );
    this.column = h("div.column", bar, board);
    this.element = h("div.table", this.column, this.#aside);
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.closeDrawer());
    board.addEventListener("click", () => this.closeDrawer());
  }

  /** @param {HTMLElement} tool */
  addTool(tool) {
    this.#tools.append(tool);
    return tool;
  }

  /**
   * @param {import("../ui/icons.js").IconName} picture
   * @param {string} title
   * @param {Child} content
   * @returns {HTMLElement} The button that opens it.
   */
  addSection(picture, title, content) {
    const close = iconButton("close", t("Close"), () => this.closeDrawer(), "drawer-only");
    const section = h("section", { class: picture }, h("header", h("h2", title), close), content);
    this.#aside.append(section);
    const show = () => {
      opener.removeAttribute("data-count");
      this.#open(section.classList.contains("open") ? null : section);
      close.focus();
    };
    const opener = iconButton(picture, title, show, "drawer-only");
    return this.addTool(opener);
  }

  closeDrawer() {
    this.#open(null);
  }

  /** @param {HTMLElement | null} section */
  #open(section) {
    for (const each of this.#aside.children) each.classList.toggle("open", each === section);
  }
}
