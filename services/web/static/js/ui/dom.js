/** Builds elements. A string child is always a text node, so no text can become markup. */

import { betweenPresses } from "./slips.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child */
/**
 * Attributes, `on…` listeners, and `--…` style variables.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props
 */
/**
 * @template {string} Tag
 * @typedef {HTMLElementTagNameMap[(Tag extends `${infer Name}.${string}` ? Name : Tag) & keyof HTMLElementTagNameMap]} ElementOf
 */

/**
 * @template {string} Tag
 * @param {Tag} tag A name and classes, as in "div.seat.active".
 * @param {(Props | Child)[]} parts
 * @returns {ElementOf<Tag>}
 */
export function h(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  if (parts[0]?.constructor === Object) set(element, /** @type {Props} */ (parts.shift()));
  fill(element, .../** @type {Child[]} */ (parts));
  return /** @type {ElementOf<Tag>} */ (element);
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Props} props
 */
export function set(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name === "class") element.classList.add(...(String(value || "").match(/\S+/g) ?? []));
    else if (value == null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else element.setAttribute(name, String(value));
  }
}

/** What `redraw` has yet to put in each. @type {WeakMap<Element, Child[]>} */
const due = new WeakMap();

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  due.delete(element);
  const leaves = /** @type {Leaf[]} */ (children.flat(3));
  element.replaceChildren(
    ...leaves
      .filter((leaf) => leaf != null && leaf !== false)
      .map((leaf) => (leaf instanceof Node ? leaf : String(leaf))),
  );
}

/**
 * Like `fill`, but it waits for a press that is under way, and a keyboard keeps its place.
 * @param {Element} element
 * @param {Child[]} children
 */
export function redraw(element, ...children) {
  if (!element.isConnected) return fill(element, ...children);
  due.set(element, children);
  betweenPresses(() => due.get(element) === children && fillKeepingFocus(element, children));
}

/**
 * On the same control, or else on the nearest.
 * @param {Element} element
 * @param {Child[]} children
 */
function fillKeepingFocus(element, children) {
  const controls = () =>
    /** @type {HTMLElement[]} */ ([...element.querySelectorAll("a, button, input")]);
  /** @param {Element} control */
  const labelOf = (control) => control.ariaLabel ?? control.textContent;
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const at = controls().indexOf(focused);
  fill(element, ...children);
  if (at < 0) return;
  /** @type {(control: HTMLElement, index: number) => number} */
  const distance = (control, index) =>
    Math.abs(index - at) + (labelOf(control) === labelOf(focused) ? 0 : 1000);
  const distances = controls().map(distance);
  controls()[distances.indexOf(Math.min(...distances))]?.focus({ preventScroll: true });
}

/**
 * @param {string} name
 * @param {Props} props
 * @param {SVGElement[]} children
 */
export function svg(name, props, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  set(element, props);
  element.append(...children);
  return element;
}

/**
 * An address for `<img>`, in which an SVG document can run no script.
 * @param {string} source
 */
export const svgUrl = (source) => `data:image/svg+xml,${encodeURIComponent(source)}`;

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);
