import { t } from "../i18n.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/**
 * Over plain HTTP there is no clipboard, and a browser may refuse it. The text is then selected.
 * @param {string} text
 * @param {HTMLElement} shown Where the text stands.
 * @param {string} done What to say once it is copied.
 */
export async function copy(text, shown, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    if (shown instanceof HTMLInputElement) shown.select();
    else getSelection()?.selectAllChildren(shown);
    toast(t("The browser would not copy it. It is selected, for you to copy."));
  }
}

/**
 * A screen's address, with a button that copies it.
 * @param {string} path
 * @param {string} label
 * @param {import("./dom.js").Child} [more]
 */
export function linkToShare(path, label, more) {
  const url = new URL(`#/${path}`, location.href).href;
  const link = h("input", { readonly: true, value: url, "aria-label": label });
  const take = () => copy(url, link, t("The link is copied."));
  return h("div.inline", link, button([icon("link"), t("Copy")], take), more);
}
