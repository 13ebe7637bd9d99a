/** Small parts that several of the console's screens have. */

import { describeTable } from "../js/games/describing.js";
import { titleOf } from "../js/games/terms.js";
import { repeatUntil } from "../js/router.js";
import { h } from "../js/ui/dom.js";
import { loadInto } from "../js/ui/failure.js";
import { nameOf } from "../js/ui/person.js";
import { MODES } from "../js/ui/words.js";

/** @import { Child } from "../js/ui/dom.js" */

/**
 * A part of a page that loads by itself, so that one service's outage blanks no other's.
 * @param {() => Promise<Child>} load
 * @param {{seconds: number, until: AbortSignal}} [again] Each call is audited, so not too often.
 */
export function loaded(load, again) {
  const element = h("div.stack");
  loadInto(element, load);
  if (again) {
    const isInUse = () => document.hidden || element.matches(":focus-within");
    repeatUntil(again.until, again.seconds * 1000, () => isInUse() || loadInto(element, load));
  }
  return element;
}

/**
 * @param {Child[]} rows
 * @param {string} empty
 */
export const rowsOr = (rows, empty) => (rows.length ? h("ul.rows", rows) : h("p.quiet", empty));

/** @type {(text: Child, look?: string | false) => HTMLElement} */
export const chip = (text, look) => h("span.chip", { class: look }, text);

/** @param {Child[]} parts */
export const listed = (parts, separator = " · ") =>
  h(
    "span",
    parts.filter(Boolean).flatMap((part, index) => [index > 0 && separator, h("span", part)]),
  );

/** @param {Api.game.MatchSetup} setup */
export const kindOfMatch = ({ rules, mode }) =>
  `${titleOf(rules)} · ${describeTable(rules)} · ${MODES[mode]}`;

/**
 * @param {Api.game.MatchSetup} setup
 * @param {number} [except] A seat.
 */
export const seated = ({ seats }, except) =>
  listed(
    seats.map((occupant, seat) => seat !== except && nameOf(occupant, seat)),
    ", ",
  );

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export function checkbox(label, checked, change) {
  const input = h("input", { type: "checkbox", checked });
  input.onchange = () => change(input.checked);
  return h("label.check", input, h("span", label));
}

/**
 * @param {string} label
 * @param {[string, string][]} options
 * @param {string} chosen
 */
export function select(label, options, chosen) {
  return h(
    "select",
    { "aria-label": label },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}
