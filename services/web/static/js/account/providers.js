/** Setting out for an OpenID Connect provider. */

import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { noteErrands } from "./errands.js";
import { leaveFor, moveTo, readSite, reopenAt } from "./site.js";

/**
 * @typedef {object} Visit
 * @property {string} secret
 * @property {string} provider Its name.
 * @property {"sign in" | "add" | "prove"} purpose
 * @property {string} playerId Who set out.
 * @property {string} from The fragment of the screen to return to.
 */

/**
 * @param {Api.lobby.Provider} provider
 * @param {Visit["purpose"]} purpose
 */
export async function visitProvider({ id, name }, purpose) {
  const { providersAt } = await readSite();
  if (providersAt !== location.origin) {
    return purpose === "add" ? moveTo(providersAt, "account") : reopenAt(providersAt);
  }
  const begun = await call("lobby.SignInService/BeginProviderVisit", { providerId: id });
  const from = location.hash;
  noteErrands({ visit: { secret: begun.visit, provider: name, purpose, playerId: myId(), from } });
  return leaveFor(begun.authorizationUrl);
}
