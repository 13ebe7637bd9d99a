/** A recovery code, which the server tells only once. */

import { account, heard } from "../api/account.js";
import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { copy } from "../ui/sharing.js";
import { completes } from "./asking.js";
import { noteErrands } from "./errands.js";
import { saveFile } from "./saving.js";

/**
 * A reload shows it again, until the person says that they have it.
 * @param {{recoveryCode: string}} answer Any that may have one.
 */
export async function showRecoveryCode({ recoveryCode: code }) {
  if (!code) return;
  noteErrands({ recoveryCode: { playerId: myId(), code } });
  const title = t("Your recovery code");
  const lines = [`trickhall · ${location.origin}`, account.value?.profile.name, title, code, ""];
  const shown = h("p.secret", { translate: "no" }, code);
  const save = () => saveFile("trickhall-recovery-code.txt", [lines.join("\n")]);
  const saved = completes(title, (done) => [
    h("p", t("If you lose every other way in, this code opens your account. It works once.")),
    shown,
    h(
      "div.actions",
      button([icon("copy"), t("Copy")], () => copy(code, shown, t("Copied."))),
      button([icon("download"), t("Save as a file")], save),
    ),
    h("p.quiet", t("Keep it somewhere safe. It will not be shown again.")),
    button(t("I have saved it"), done, { class: "primary" }),
  ]);
  // A stray tap beside the dialog must not take the code away.
  document.querySelector("dialog:last-of-type")?.setAttribute("closedby", "closerequest");
  if (!(await saved)) return;
  noteErrands({ recoveryCode: undefined });
  heard(await call("lobby.WaysInService/ConfirmRecoveryCode", { recoveryCode: code }));
}
