import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Child } from "../ui/dom.js" */

/**
 * @param {import("../ui/icons.js").IconName} picture
 * @param {Child} title
 * @param {Child} detail
 * @param {Child[]} actions
 */
export function itemRow(picture, title, detail, ...actions) {
  const text = h("div.grow", h("b", title), h("small", detail));
  return h("li.row", h("span.medal", icon(picture)), text, ...actions);
}
