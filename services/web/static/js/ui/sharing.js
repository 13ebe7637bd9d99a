import { t } from "../i18n.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/**
 * A screen's address, with a button that copies it.
 * @param {string} path
 * @param {string} label
 * @param {import("./dom.js").Child} [more]
 */
export function linkToShare(path, label, more) {
  const url = new URL(`#/${path}`, location.href).href;
  const link = h("input", { readonly: true, value: url, "aria-label": label });
  async function copy() {
    link.select();
    // Over plain HTTP there is no clipboard, and the selected link is there to be copied by hand.
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(url);
    toast(t("The link is copied."));
  }
  return h("div.inline", link, button([icon("link"), t("Copy")], copy), more);
}
