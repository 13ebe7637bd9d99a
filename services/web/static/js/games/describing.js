/** A table's rules in words, for whoever might sit down at it. */

import { t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { hasPartners } from "./drawings.js";
import { differences, headlineOf } from "./terms.js";

/** @param {Api.game.Rules} rules */
export function describeTable(rules) {
  const players = hasPartners(rules)
    ? t("2 against 2")
    : t("{n} {n|player|players}", { n: rules.seats });
  return [players, headlineOf(rules)].filter(Boolean).join(" · ");
}

/**
 * With all that is not as usual.
 * @param {Api.game.Rules} rules
 */
export const describeRules = (rules) => [describeTable(rules), ...differences(rules)].join(" · ");

/**
 * Nothing for the usual rules.
 * @param {Api.game.Rules} rules
 */
export function houseRuleChips(rules) {
  const chips = differences(rules).map((words) => h("li", words));
  return chips.length > 0 && h("ul.house-rules", { "aria-label": t("House rules") }, chips);
}
