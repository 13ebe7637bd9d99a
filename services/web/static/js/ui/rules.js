/** How to play under a table's own rules. */

import { cardRow } from "../art/cards.js";
import { houseRuleChips } from "../games/describing.js";
import { drawingOf } from "../games/drawings.js";
import { h } from "./dom.js";

/** @param {Api.game.Rules} rules */
export function howToPlay(rules) {
  return [houseRuleChips(rules), h("ol.steps", drawingOf(rules).lessons(rules).map(step))];
}

/** @param {string[]} parts */
function step([title, text, shown]) {
  const cards = /** @type {Api.game.Card[]} */ (shown?.split(" ").map((card) => `CARD_${card}`));
  return h("li.panel", h("h2", title), h("p", text), cards && cardRow(cards));
}
