/** The screens that need no login: signing in, following a link, and being told of an end. */

import {
  codeSection,
  or,
  passkeyButton,
  passwordField,
  providerButtons,
  signInNameField,
} from "../account/credentials.js";
import { enter, whatWouldBeLeft } from "../account/entering.js";
import { noteErrands } from "../account/errands.js";
import { openKeeping } from "../account/keeping.js";
import { showPasskey } from "../account/passkeys.js";
import { readSite, reopenAt } from "../account/site.js";
import { account, isGuest } from "../api/account.js";
import { call } from "../api/calls.js";
import { ending, myId, signOut } from "../api/session.js";
import { t } from "../i18n.js";
import { currentRoute, readdress, reload } from "../router.js";
import { button, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Child } from "../ui/dom.js" */

const ENDINGS = {
  "": [t("Sign in"), ""],
  ended: [
    t("You have been signed out"),
    t("This was done from another device, or the login has run out. Sign in to go on."),
  ],
  "signed out": [t("You are signed out"), ""],
  deleted: [t("Your account has been deleted"), t("Thank you for playing.")],
};

/**
 * @param {import("../ui/icons.js").IconName} picture
 * @param {string[]} words A title, and what follows it.
 * @param {Child[]} content
 */
function gate(picture, [title, text], ...content) {
  const heading = [h("div.medal", icon(picture)), h("h1", title), text ? h("p.quiet", text) : null];
  return h("div.page.gate", h("div.heading", heading), ...content);
}

/** @type {import("../router.js").Screen} */
export async function signIn(_, left) {
  function newGuest() {
    if (currentRoute().name !== "join") readdress("");
    return signOut("");
  }
  const asGuest = button(t("Play as a new guest"), newGuest);
  if (ending.value === "deleted") {
    asGuest.classList.add("primary");
    const other = button(t("Sign in"), () => ending.set("signed out"));
    return gate("check", ENDINGS.deleted, h("div.actions", asGuest, other));
  }
  const [site, loss] = await Promise.all([readSite(), whatWouldBeLeft()]);
  const ways = afterAgreeing(loss, () => waysToSignIn(site), left);
  return gate("person", ENDINGS[ending.value], ways, ending.value ? asGuest : null);
}

/** @param {import("../account/site.js").Site} site */
function waysToSignIn({ passkeysAt, providers }) {
  async function usePasskey() {
    if (passkeysAt !== location.origin) return reopenAt(passkeysAt);
    await enter(await showPasskey(await call("lobby.SignInService/BeginPasskeySignIn")));
  }
  const fields = [signInNameField(), passwordField(t("Password"))];
  return [
    passkeysAt ? passkeyButton(t("Sign in with a passkey"), usePasskey) : null,
    providerButtons(providers, "sign in"),
    (passkeysAt || providers.length > 0) && or(),
    form(fields, t("Sign in"), (password) => enter({ password })),
    codeSection(enter),
  ];
}

/**
 * A panel that first says what would be lost, if anything would.
 * @param {string} loss
 * @param {() => Child} content
 * @param {AbortSignal} left
 */
function afterAgreeing(loss, content, left) {
  const panel = h("section.panel");
  const goOn = () => {
    fill(panel, content());
    panel.querySelector("button")?.focus();
  };
  if (!loss) goOn();
  else if (isGuest()) {
    const keep = button(t("Keep this guest first"), () => openKeeping(), { class: "primary" });
    fill(panel, h("p", loss), keep, button(t("Sign in anyway"), goOn));
    account.watch(() => isGuest() || goOn(), left);
  } else {
    const stay = h("a.button.primary", { href: "#/" }, t("Stay"));
    fill(panel, h("p", loss), stay, button(t("Sign in anyway"), goOn));
  }
  return panel;
}

/**
 * A code takes a click, or else any link could sign its reader in to a stranger's account.
 * @type {import("../router.js").Screen}
 */
export async function link(code, left) {
  const [, , , playerId, errand] = location.hash.split("/");
  if (!code || playerId === myId()) {
    if (errand === "passkey") noteErrands({ keep: "passkey" });
    readdress(code || !isGuest() ? "account" : "sign-in");
    return reload();
  }
  const loss = await whatWouldBeLeft();
  const use = () => enter({ code }, errand);
  // Except on the way over from this machine's other name.
  if (errand && !loss && location.hostname === "localhost") await use();
  const question = () => [
    h("p", t("Go on only if this link is from your own device, or from this server's operator.")),
    button(t("Sign in on this device"), use, { class: "primary big" }),
  ];
  return gate("device", [t("Sign in")], afterAgreeing(loss, question, left));
}
