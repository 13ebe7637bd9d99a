/** The frame round a board: a bar above, and a side panel that is a drawer on small screens. */

import { headlineOf, titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { button, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { howToPlay } from "../ui/rules.js";
import { openSettings } from "../ui/settings.js";
import { focusFirstOffer } from "./keys.js";

/** @import { Child } from "../ui/dom.js" */

export class TableLayout {
  back = () => go("");
  #aside = h("aside");
  /** Each section's button. @type {Map<HTMLElement, HTMLElement>} */
  #openers = new Map();
  #tools = h("div.tools");
  #subtitle = h("small", t("Deal {n}", { n: 1 }));

  /**
   * @param {Api.game.Rules} rules
   * @param {HTMLElement} board
   */
  constructor(rules, board) {
    const help = t("How to play");
    const explain = () => openDialog(help, howToPlay(rules));
    const settings = () => openSettings(button([icon("book"), help], explain));
    const bar = h(
      "header.bar",
      iconButton("back", t("Back"), () => this.back()),
      h("div.grow", h("h1", titleOf(rules)), this.#subtitle),
      this.#tools,
      iconButton("book", help, explain, "wide-only"),
      iconButton("sliders", t("Settings"), settings),
    );
    this.column = h("div.column", bar, h("div.arena", board));
    this.element = h("div.table", this.column, this.#aside);
    this.element.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      if (this.#aside.matches(":focus-within")) board.focus();
      this.closeDrawer();
      focusFirstOffer(board);
    });
    board.addEventListener("click", () => this.closeDrawer());
  }

  /**
   * @param {Api.table.View} view
   * @param {string | false} manner Such as "Watching".
   */
  showProgress({ deal, table }, manner) {
    const [n, count] = [deal.number + 1, table.dealCount];
    const progress = count ? t("Deal {n} of {count}", { n, count }) : t("Deal {n}", { n });
    // Where each of a contest's deals is a match, it is told by its number in the contest.
    const inContest = !count && table.setup.contest?.deal;
    const facts = inContest
      ? [manner, t("Daily contest"), t("Deal {n}", { n: inContest })]
      : [manner, progress, headlineOf(table.setup.rules)];
    this.#subtitle.textContent = facts
      .flatMap((fact) => (fact ? fact.replaceAll(" ", "\u00a0") : []))
      .join(" · ");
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
    const hide = () => {
      this.closeDrawer();
      opener.focus();
    };
    const close = iconButton("close", t("Close"), hide, "drawer-only");
    const props = { class: picture, "aria-label": title };
    const section = h("section", props, h("header", h("h2", title), close), content);
    this.#aside.append(section);
    const show = () => {
      opener.removeAttribute("data-count");
      this.#open(section.classList.contains("open") ? null : section);
      close.focus();
    };
    const opener = iconButton(picture, title, show, "drawer-only");
    opener.ariaExpanded = "false";
    this.#openers.set(section, opener);
    return this.addTool(opener);
  }

  closeDrawer() {
    this.#open(null);
  }

  /** @param {HTMLElement | null} section */
  #open(section) {
    for (const [each, opener] of this.#openers) {
      opener.ariaExpanded = String(each.classList.toggle("open", each === section));
    }
  }
}
