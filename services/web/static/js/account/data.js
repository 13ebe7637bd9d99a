/** Taking one's data, and deleting it. */

import { account } from "../api/account.js";
import { call, exportData } from "../api/calls.js";
import { signOut } from "../api/session.js";
import { t } from "../i18n.js";
import { button, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agrees } from "./asking.js";
import { withProof } from "./proof.js";
import { saveFile } from "./saving.js";

export function dataPanel() {
  return panel(
    t("Your data"),
    h("p.quiet", t("One file holds your account, friends, ratings, matches and chat.")),
    h(
      "div.actions.start",
      button([icon("download"), t("Download my data")], download),
      button(t("Delete account"), deleteAccount, { class: "danger" }),
    ),
  );
}

async function download() {
  const whole = [await exportData()];
  saveFile(`trickhall-${account.value?.profile.name}.json`, whole);
}

async function deleteAccount() {
  const texts = [
    t("Your name, friends, ratings and achievements will be gone for good."),
    t("You leave your unfinished matches, and the links that you have shared stop working."),
  ];
  if (!(await agrees(t("Delete account"), texts, t("Delete for good"), "danger"))) return;
  await withProof(() => signOut("deleted", () => call("lobby.AccountService/DeleteAccount")));
}
