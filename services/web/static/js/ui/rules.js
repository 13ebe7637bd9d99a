/** How to play under a table's own rules. */

import { cardRow } from "../art/cards.js";
import { houseRuleChips } from "../games/describing.js";
import { lessonsFor } from "../games/lessons.js";
import { choiceIn, inForce, wordsFor } from "../games/terms.js";
import { t } from "../i18n.js";
import { h } from "./dom.js";

/** @param {Api.game.Rules} rules */
export function howToPlay(rules) {
  return [houseRuleChips(rules), h("ol.steps", lessonsFor(rules).map(step)), houseRules(rules)];
}

/** @param {import("../games/lessons.js").Lesson} lesson */
function step([title, sentences, shown]) {
  const cards = /** @type {Api.game.Card[]} */ (shown?.split(" ").map((card) => `CARD_${card}`));
  const text = sentences.filter(Boolean).join(" ");
  return h("li.panel", h("h2", title), h("p", text), cards && cardRow(cards));
}

/**
 * Every one that matters at this table, as usual or not.
 * @param {Api.game.Rules} rules
 */
function houseRules(rules) {
  const rows = inForce(rules).map((rule) => {
    const choice = choiceIn(rule, rules);
    const usual = wordsFor(choiceIn(rule, {}));
    const difference = !choice.usual && h("small", t("Usually: {choice}", { choice: usual }));
    const words = h("dd", { class: !choice.usual && "unusual" }, wordsFor(choice), difference);
    return h("div", h("dt", t(rule.title)), words);
  });
  return h("section.panel", h("h2", t("House rules")), h("dl.in-force", rows));
}
