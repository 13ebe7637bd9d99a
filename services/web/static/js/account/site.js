/** Which ways in work at this address. Passkeys and providers may belong to another of ours. */

import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { newId } from "../api/transport.js";
import { reload } from "../router.js";

const onThisMachine = ["127.0.0.1", "[::1]", "localhost"].includes(location.hostname);

/**
 * @typedef {object} Site
 * @property {string} passkeysAt The origin at which passkeys work, if this browser can use them.
 * @property {string} providersAt The origin that providers send people back to.
 * @property {string} linksTo The origin at which another device is most likely to reach us.
 * @property {Api.lobby.Provider[]} providers
 */

/** @type {Site | undefined} */
let known;

export async function readSite() {
  if (known) return known;
  const options = await call("lobby.SignInService/GetSignInOptions");
  const able = window.PublicKeyCredential?.parseCreationOptionsFromJSON !== undefined;
  known = {
    passkeysAt: able ? passkeyOrigin(options) : "",
    providersAt: options.publicUrl || location.origin,
    linksTo: (onThisMachine && options.publicUrl) || location.origin,
    providers: options.providers,
  };
  return known;
}

/** @param {Api.lobby.GetSignInOptionsResponse} options */
function passkeyOrigin({ passkeyDomain, publicUrl }) {
  if (passkeyDomain === location.hostname) return location.origin;
  if (passkeyDomain !== "localhost") return passkeyDomain && publicUrl;
  // Browsers refuse passkeys at an IP address.
  return onThisMachine ? location.origin.replace(location.hostname, "localhost") : "";
}

/**
 * Leaves the page, so it never settles unless Back restores the page as it was.
 * @param {string} address
 * @returns {Promise<never>}
 */
export function leaveFor(address) {
  location.assign(address);
  addEventListener("pageshow", reload);
  return new Promise(() => {});
}

/**
 * Goes to another of our origins, to sign in there or to the account that is signed in already.
 * @param {string} origin
 */
export const reopenAt = (origin) => leaveFor(`${origin}/#/link`);

/**
 * Each origin has storage and cookies of its own, so the player goes over as a linked device.
 * @param {string} origin
 * @param {"passkey" | "account"} errand What to open there.
 */
export async function moveTo(origin, errand) {
  const { code } = await call("lobby.DeviceService/NewLinkCode", { requestId: newId() });
  return leaveFor(`${origin}/#/link/${code}/${myId()}/${errand}`);
}
