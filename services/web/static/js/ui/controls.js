import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * Shows a control as busy, and ignores it, while what it started is under way.
 * @param {HTMLElement} control
 * @param {() => unknown} action
 */
async function whileBusy(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await action();
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Props} props
 * @returns {HTMLButtonElement}
 */
export function button(label, action, props = {}) {
  /** @type {() => unknown} */
  const onclick = () => whileBusy(element, action);
  const element = h("button.button", { type: "button", onclick, ...props }, label);
  return element;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} classes
 */
export function iconButton(name, label, action, classes = "") {
  const props = { class: `round ${classes}`, "aria-label": label, title: label };
  return button(icon(name), action, props);
}

/** What a small phone has room for. */
const LETTERS_IN_A_ROW = 22;
let groups = 0;

/**
 * One of a few, as radio buttons in a row.
 * @template T
 * @param {string} label
 * @param {readonly (readonly [T, Child])[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function choice(label, options, chosen, choose) {
  const name = `choice-${groups++}`;
  const radios = options.map(([value, text]) => {
    const props = { type: "radio", name, checked: value === chosen, onchange: () => choose(value) };
    return h("label", h("input", props), h("span", text));
  });
  const row = h("div", radios);
  const isWordy = options.length > 3 && row.textContent.length > LETTERS_IN_A_ROW;
  return h("fieldset.choice", { class: isWordy && "wordy" }, h("legend", label), row);
}

/**
 * @param {Child} label
 * @param {boolean} on
 * @param {(on: boolean) => unknown} change
 */
export function toggle(label, on, change) {
  const input = h("input", { type: "checkbox", role: "switch", checked: on });
  input.onchange = () => change(input.checked);
  return h("label.toggle", h("span", label), input);
}

/**
 * @param {string} label
 * @param {Props} props
 */
export function field(label, props) {
  return h("label.field", h("span", label), h("input", { required: true, ...props }));
}

/**
 * @param {Child} fields
 * @param {Child} submitLabel
 * @param {(values: Record<string, string>) => unknown} submit
 * @param {string} classes
 */
export function form(fields, submitLabel, submit, classes = "stack") {
  const send = h("button.button.primary", submitLabel);
  const element = h("form", { class: classes }, fields, send);
  element.onsubmit = (event) => {
    event.preventDefault();
    const values = [...new FormData(element)].map(([name, value]) => [name, String(value)]);
    whileBusy(send, () => submit(Object.fromEntries(values)));
  };
  return element;
}

/**
 * Asks for a code, or for a whole link that ends in one.
 * @param {string} label
 * @param {string} submitLabel
 * @param {(code: string) => unknown} submit Is given the code as a part of an address.
 */
export function codeForm(label, submitLabel, submit) {
  const code = h("input", {
    name: "code",
    required: true,
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "characters",
  });
  const typed = () => code.value.trim().split("/").findLast(Boolean) ?? "";
  return form(code, submitLabel, () => submit(encodeURIComponent(typed())), "inline");
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const panel = (title, ...content) => h("section.panel", h("h2", title), ...content);

/**
 * @param {IconName} name
 * @param {string} text
 * @param {Child} [more]
 */
export const notice = (name, text, more) => h("div.notice", icon(name), h("p", text), more);

/**
 * @param {string} label
 * @param {number} value
 * @param {number} max
 */
export const meter = (label, value, max) => h("progress", { value, max, "aria-label": label });

/**
 * A list that grows by a page at a time.
 * @param {(pageToken: string) => Promise<{rows: Node[], nextPageToken: string}>} fetchPage
 * @param {{empty: Node, more: string}} texts
 */
export async function pagedList(fetchPage, { empty, more }) {
  const list = h("ul.rows");
  const footer = h("div.actions");
  /** @param {string} pageToken */
  async function grow(pageToken) {
    const { rows, nextPageToken } = await fetchPage(pageToken);
    list.append(...rows);
    fill(footer, nextPageToken && button(more, () => grow(nextPageToken)));
  }
  await grow("");
  return list.children.length ? h("div.stack", list, footer) : empty;
}
