/** Coming back from an OpenID Connect provider. */

import { isGuest } from "../api/account.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { redirect } from "../router.js";
import { toast } from "../ui/toast.js";
import { agrees } from "./asking.js";
import { enter, whatWouldBeLeft } from "./entering.js";
import { addWayIn } from "./keeping.js";
import { prove } from "./proof.js";

/**
 * @param {import("./providers.js").Visit} visit
 * @param {string} callbackUrl
 */
export async function finishVisit({ secret, provider, purpose, playerId }, callbackUrl) {
  const credential = { provider: { visit: secret, callbackUrl } };
  if (new URL(callbackUrl).searchParams.has("error") || (playerId && playerId !== myId())) {
    toast(t("Signing in with {provider} was not completed.", { provider }));
  } else if (purpose === "prove") {
    await prove(credential);
    toast(t("Thank you. You can now make that change."));
  } else if (purpose === "add") {
    await addWayIn(credential).catch((refusal) => offerItsAccount(refusal, credential, provider));
  } else {
    await enter(credential).catch((refusal) => offerToKeepGuest(refusal, credential, provider));
  }
}

/** @typedef {(refusal: unknown, credential: Api.Draft<Api.lobby.Credential>, provider: string) => Promise<void>} Offer */

/** @type {Offer} */
async function offerItsAccount(refusal, credential, provider) {
  ignoring("IDENTITY_TAKEN")(refusal);
  const taken = t("Another player here already signs in with that {provider} account.", {
    provider,
  });
  const texts = [taken, await whatWouldBeLeft()];
  if (await agrees(t("Sign in"), texts, t("Sign in as that player"))) await enter(credential);
}

/** @type {Offer} */
async function offerToKeepGuest(refusal, credential, provider) {
  ignoring("IDENTITY_UNKNOWN")(refusal);
  const unknown = t("Nobody here signs in with that {provider} account yet.", { provider });
  if (!myId() || !isGuest()) return void toast(unknown);
  if (!(await agrees(t("Keep your account"), [unknown], t("Use it for this guest")))) return;
  redirect("account");
  await addWayIn(credential);
}
