/** Signing in over whoever this browser is now. */

import { account, isGuest, readAccount } from "../api/account.js";
import { call } from "../api/calls.js";
import { myId, signIn } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { currentRoute, readdress } from "../router.js";
import { noteErrands } from "./errands.js";

/** A service that has not answered by then counts as down. */
const PATIENCE_MS = 2000;

/**
 * @param {Api.Draft<Api.lobby.Credential>} credential
 * @param {string} [errand] As `moveTo` gives it.
 */
export function enter(credential, errand) {
  return signIn(credential, ({ login, account: entered, recoveryCode }) => {
    account.set(entered);
    if (recoveryCode)
      noteErrands({ recoveryCode: { playerId: login.playerId, code: recoveryCode } });
    // An operator's reset leaves no way in.
    if (credential.code && isGuest()) noteErrands({ keep: "offer" });
    if (errand === "passkey") noteErrands({ keep: "passkey" });
    if (["sign-in", "link"].includes(currentRoute().name)) readdress(errand ? "account" : "");
  });
}

/** What the person must agree to before another signs in here. Empty if nothing would be lost. */
export async function whatWouldBeLeft() {
  if (!myId()) return "";
  const own = await readAccount().catch(ignoring());
  const name = own?.profile.name ?? "";
  if (!isGuest()) return t("This browser will be signed out as {name}.", { name });
  return (await mayHaveProgress())
    ? t("You play here as {name}. Signing in leaves this guest's progress behind.", {
        name,
      })
    : "";
}

async function mayHaveProgress() {
  /** @type {<Name extends keyof Api.Calls>(name: Name) => Promise<Api.Calls[Name]["response"]>} */
  const ask = (name) => call(name, {}, { patienceMs: 0, timeoutMs: PATIENCE_MS });
  const signs = await Promise.all([
    ask("ranking.RankingService/GetCareer").then(
      ({ career }) => career.statistics.some(({ matches }) => matches > 0),
      // Where ranking cannot say, the person is asked.
      () => true,
    ),
    ask("lobby.PlayService/ListMatches").then(({ assignments }) => assignments.length, ignoring()),
    ask("lobby.SocialService/GetContacts").then(
      ({ contacts }) => contacts.friends.length,
      ignoring(),
    ),
  ]);
  return signs.some(Boolean);
}
