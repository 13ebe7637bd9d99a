import { t } from "../i18n.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/**
 * Opens a dialog, and tells whether it did what it was for before it closed.
 * @param {string} title
 * @param {(done: () => void, cancel: () => void) => import("../ui/dom.js").Child} content
 * @returns {Promise<boolean>}
 */
export function completes(title, content) {
  const done = () => dialog.close("done");
  const dialog = openDialog(
    title,
    content(done, () => dialog.close()),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "done"));
  });
}

/**
 * @param {string} title
 * @param {string[]} texts
 * @param {string} yes
 * @param {string} look The class of its button.
 */
export function agrees(title, texts, yes, look = "primary") {
  return completes(title, (done, cancel) => [
    texts.filter(Boolean).map((text) => h("p", text)),
    h("div.actions", button(t("Cancel"), cancel), button(yes, done, { class: look })),
  ]);
}
