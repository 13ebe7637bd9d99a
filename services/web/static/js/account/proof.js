/** The recent proof that the lobby wants before an account's ways in may change. */

import { readAccount } from "../api/account.js";
import { call } from "../api/calls.js";
import { ignoring, newId, Refusal } from "../api/transport.js";
import { t } from "../i18n.js";
import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { completes } from "./asking.js";
import { codeSection, or, passkeyButton, passwordField, providerButtons } from "./credentials.js";
import { showPasskey } from "./passkeys.js";
import { showRecoveryCode } from "./recovery.js";
import { readSite, reopenAt } from "./site.js";

/**
 * Makes a change, and if the lobby asks for a proof, gets one and makes it again.
 * @template T
 * @param {() => Promise<T>} change
 */
export async function withProof(change) {
  try {
    return await change();
  } catch (refusal) {
    ignoring("PROOF_NEEDED")(refusal);
  }
  if (!(await askForProof())) throw new Refusal({ code: "", reason: "CANCELLED" });
  return change();
}

/** @param {Api.Draft<Api.lobby.Credential>} credential */
export async function prove(credential) {
  const answer = await call("lobby.WaysInService/Prove", { credential, requestId: newId() });
  await showRecoveryCode(answer);
}

async function askForProof() {
  const [{ waysIn, hasPassword }, site] = await Promise.all([readAccount(), readSite()]);
  const hasPasskey = site.passkeysAt && waysIn.some(({ kind }) => kind === "WAY_IN_KIND_PASSKEY");
  const providers = site.providers.filter(({ id }) => waysIn.some((way) => way.providerId === id));
  return completes(t("Confirm that it is you"), (done) => {
    const use = (/** @type {Api.Draft<Api.lobby.Credential>} */ shown) => prove(shown).then(done);
    async function usePasskey() {
      if (site.passkeysAt !== location.origin) return reopenAt(site.passkeysAt);
      await use(await showPasskey(await call("lobby.WaysInService/BeginPasskeyProof")));
    }
    return [
      h("p.quiet", t("This keeps your account safe from anyone who picks up this device.")),
      hasPasskey ? passkeyButton(t("Use your passkey"), usePasskey) : null,
      providerButtons(providers, "prove"),
      hasPassword && (hasPasskey || providers.length > 0) && or(),
      hasPassword &&
        form(passwordField(t("Password")), t("Confirm"), (password) => use({ password })),
      codeSection(use),
    ];
  });
}
