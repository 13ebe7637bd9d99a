/** The list of an account's ways in, and its recovery code. */

import { heard, isGuest, readAccount } from "../api/account.js";
import { call } from "../api/calls.js";
import { newId } from "../api/transport.js";
import { dateAndTime, t } from "../i18n.js";
import { button, form, iconButton, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { agrees } from "./asking.js";
import { signInNameField } from "./credentials.js";
import { guestNote, setPassword, waysToAdd } from "./keeping.js";
import { withProof } from "./proof.js";
import { showRecoveryCode } from "./recovery.js";
import { itemRow } from "./rows.js";

/**
 * @param {Api.lobby.Account} account
 * @param {import("./site.js").Site} site
 */
export function waysInPanel({ waysIn, hasRecoveryCode }, site) {
  const additions = h("div.actions.start.ways-in", waysToAdd(site));
  if (isGuest()) return panel(t("Keep your account"), h("p.quiet", guestNote()), additions);
  const rows = waysIn.map((way) => wayRow(way, waysIn.length > 1));
  return panel(t("Ways to sign in"), h("ul.rows", rows, recoveryRow(hasRecoveryCode)), additions);
}

/**
 * @param {Api.lobby.WayIn} way
 * @param {boolean} removable
 */
function wayRow({ id, kind, name, addedAt }, removable) {
  /** @param {string} title */
  const removal = (title) =>
    removable && iconButton("close", t("Remove: {name}", { name: title }), () => remove(id, title));
  if (kind === "WAY_IN_KIND_PASSWORD") {
    const change = button(t("Change"), setPassword, {
      class: "small",
      "aria-label": t("Change password"),
    });
    const rename = iconButton("pencil", t("Change sign-in name"), () => changeSignInName(name));
    return [
      itemRow("person", h("bdi", name), t("Sign-in name"), rename),
      itemRow("lock", t("Password"), "••••••••", change, removal(t("Password"))),
    ];
  }
  const since = addedAt && t("Added {when}", { when: dateAndTime(addedAt) });
  if (kind === "WAY_IN_KIND_PASSKEY") {
    const detail = [name, since].filter(Boolean).join(" · ");
    return itemRow("key", t("Passkey"), detail, removal(t("Passkey")));
  }
  const title = kind === "WAY_IN_KIND_GAME_CENTER" ? "Game Center" : name;
  return itemRow("link", title, since, removal(title));
}

/**
 * @param {string} wayInId
 * @param {string} name
 */
async function remove(wayInId, name) {
  const text = t("It will no longer open your account. Devices that are signed in stay so.");
  if (!(await agrees(t("Remove: {name}", { name }), [text], t("Remove"), "danger"))) return;
  heard(await withProof(() => call("lobby.WaysInService/RemoveWayIn", { wayInId })));
}

/** @param {string} current */
function changeSignInName(current) {
  /** @param {Record<string, string>} values */
  async function save(values) {
    heard(await withProof(() => call("lobby.WaysInService/SetSignInName", values)));
    dialog.close();
  }
  const dialog = openDialog(
    t("Change sign-in name"),
    form(signInNameField(current), t("Save"), save),
  );
}

/** @param {boolean} hasOne */
function recoveryRow(hasOne) {
  async function renew() {
    const text = t("The code that you have now will stop working.");
    const { recoveryCodeId: replaces, hasRecoveryCode } = await readAccount();
    if (hasRecoveryCode && !(await agrees(t("Recovery code"), [text], t("New code")))) return;
    const request = { replaces, requestId: newId() };
    showRecoveryCode(await withProof(() => call("lobby.WaysInService/NewRecoveryCode", request)));
    await readAccount();
  }
  const detail = hasOne ? t("For when all else is lost") : t("You have not saved one yet");
  const look = { class: hasOne ? "small" : "small primary" };
  return itemRow("shield", t("Recovery code"), detail, button(t("New code"), renew, look));
}
