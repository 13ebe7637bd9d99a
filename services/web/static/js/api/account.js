/** The player's own account, as last heard of by any tab. */

import { Saved } from "../store.js";
import { call } from "./calls.js";
import { profileOf } from "./people.js";
import { login, myId } from "./session.js";
import { ignoring } from "./transport.js";

export const account = new Saved("account", /** @type {Api.lobby.Account | null} */ (null));

export const isGuest = () => !account.value?.waysIn.length && !account.value?.hasPassword;

/** @param {{account: Api.lobby.Account}} answer */
export function heard({ account: latest }) {
  const mine = latest.profile.playerId === myId();
  if (mine && JSON.stringify(latest) !== JSON.stringify(account.value)) account.set(latest);
  return latest;
}

export const readAccount = () => call("lobby.AccountService/GetAccount").then(heard);

let readFor = "";
login.watch(() => {
  if (account.value && account.value.profile.playerId !== myId()) account.set(null);
  if (myId() && myId() !== readFor) readAccount().catch(ignoring());
  readFor = myId();
});
account.watch((own) => own && profileOf(own.profile.playerId).set(own.profile));
