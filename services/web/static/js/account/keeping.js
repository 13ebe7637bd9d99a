/** Adding ways in, the first of which turns a guest into a lasting account. */

import { account, heard, isGuest, readAccount } from "../api/account.js";
import { call } from "../api/calls.js";
import { newId } from "../api/transport.js";
import { t } from "../i18n.js";
import { button, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { passkeyButton, passwordField, providerButtons, signInNameField } from "./credentials.js";
import { makePasskey } from "./passkeys.js";
import { withProof } from "./proof.js";
import { showRecoveryCode } from "./recovery.js";
import { moveTo, readSite } from "./site.js";

/** @param {{account: Api.lobby.Account, recoveryCode: string}} answer */
function added(answer) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  heard(answer);
  if (answer.recoveryCode) showRecoveryCode(answer);
  else toast(t("Saved."));
}

/** @param {Api.Draft<Api.lobby.Credential>} credential */
export async function addWayIn(credential) {
  const request = { credential, requestId: newId() };
  added(await withProof(() => call("lobby.WaysInService/AddWayIn", request)));
}

export async function addPasskey() {
  const { passkeysAt } = await readSite();
  if (passkeysAt !== location.origin) return withProof(() => moveTo(passkeysAt, "passkey"));
  const challenge = await withProof(() => call("lobby.WaysInService/BeginNewPasskey"));
  await addWayIn(await makePasskey(challenge));
}

export async function setPassword() {
  const { hasPassword, signInName, profile } = await readAccount();
  const fields = [
    signInNameField(signInName || profile.name),
    h("small", t("You sign in with this name, even if you change the name that others see.")),
    passwordField(t("New password"), "new-password"),
    hasPassword && h("small", t("Your other devices will be signed out.")),
  ];
  /** @param {Record<string, string>} values */
  async function save({ name, password }) {
    const request = { password, signInName: name, requestId: newId() };
    added(await withProof(() => call("lobby.AccountService/SetPassword", request)));
  }
  const title = hasPassword ? t("Change password") : t("Add a password");
  openDialog(title, form(fields, t("Save"), save));
}

/**
 * The ways in that the account can still add, with a passkey first.
 * @param {import("./site.js").Site} site
 */
export function waysToAdd({ passkeysAt, providers }) {
  const { waysIn = [], hasPassword } = account.value ?? {};
  const unused = providers.filter(({ id }) => !waysIn.some((way) => way.providerId === id));
  const passkey = isGuest()
    ? passkeyButton(t("Keep it with a passkey"), addPasskey)
    : button(t("Add a passkey"), addPasskey);
  return [
    passkeysAt ? passkey : null,
    providerButtons(unused, "add"),
    !hasPassword &&
      button(t("Add a password"), setPassword, { class: isGuest() && !passkeysAt && "primary" }),
  ];
}

export const guestNote = () =>
  t("You play as a guest. If this browser is lost or cleared, so is your progress.");

/** @param {boolean} withPasskey Goes straight on to make one. */
export async function openKeeping(withPasskey = false) {
  const site = await readSite();
  if (isGuest()) openDialog(t("Keep your account"), h("p", guestNote()), waysToAdd(site));
  if (withPasskey) await addPasskey();
}
