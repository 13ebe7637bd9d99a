import { t } from "../i18n.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";
import { raiseToast } from "./toast.js";

/**
 * @param {import("./dom.js").Child} title
 * @param {import("./dom.js").Child[]} content
 */
export function openDialog(title, ...content) {
  const id = `dialog-${document.querySelectorAll("dialog").length}`;
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    h(
      "header",
      { role: "none" },
      h("h2", { id }, title),
      iconButton("close", t("Close"), () => dialog.close()),
    ),
    h("div.stack", ...content),
  );
  closeOnPressOutside(dialog);
  document.body.append(dialog);
  dialog.showModal();
  dialog.addEventListener("close", raiseToast);
  return dialog;
}

/**
 * As `closedby="any"` would, which Safari lacks. A drag that began inside is no such press.
 * @param {HTMLDialogElement} dialog
 */
function closeOnPressOutside(dialog) {
  /** @param {MouseEvent} event */
  function isOutside({ target, x, y }) {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (dialog.getAttribute("closedby") === "closerequest") return false;
    return target === dialog && (x < left || x > right || y < top || y > bottom);
  }
  let beganOutside = false;
  dialog.addEventListener("pointerdown", (event) => (beganOutside = isOutside(event)));
  dialog.addEventListener("click", (event) => beganOutside && isOutside(event) && dialog.close());
}
