import { t } from "../i18n.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";

/**
 * @param {import("./dom.js").Child} title
 * @param {import("./dom.js").Child[]} content
 */
export function openDialog(title, ...content) {
  const id = `dialog-${document.querySelectorAll("dialog").length}`;
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, closedby: "any", onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", { id }, title),
      iconButton("close", t("Close"), () => dialog.close()),
    ),
    h("div.stack", ...content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
