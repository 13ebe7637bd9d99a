import { dataPanel } from "../account/data.js";
import { devicesPanel, readDevices } from "../account/devices.js";
import { rulingsPanel } from "../account/rulings.js";
import { readSite } from "../account/site.js";
import { waysInPanel } from "../account/ways-in.js";
import { account, isGuest, readAccount } from "../api/account.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { h, redraw } from "../ui/dom.js";

/** @type {import("../router.js").Screen} */
export async function ownAccount(_, left) {
  const [site, rulings] = await Promise.all([
    readSite(),
    rulingsPanel().catch(ignoring()),
    readAccount(),
    readDevices(),
  ]);
  const signIn = h("a.button.small", { href: "#/sign-in" }, t("Sign in"));
  const ways = h("div");
  account.watch((own) => {
    if (!own) return;
    // A new password signs the other devices out.
    if (ways.hasChildNodes()) readDevices();
    signIn.hidden = !isGuest();
    redraw(ways, waysInPanel(own, site));
  }, left);
  const heading = h("header", h("h1.grow", t("Account")), signIn);
  return h(
    "div.page.narrow.account",
    heading,
    ways,
    devicesPanel(left),
    rulings || null,
    dataPanel(),
  );
}
