/** The one time that a guest is asked, unprompted, to keep their account. */

import { account, isGuest } from "../api/account.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { Saved } from "../store.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { addPasskey, openKeeping } from "./keeping.js";
import { readSite } from "./site.js";

const offeredTo = new Saved("offered", "");

/** @param {boolean} earned Whether the player has just won, or reached a level. */
export function offerToKeep(earned) {
  if (!earned || !isGuest() || offeredTo.value === myId()) return false;
  const offer = h("div.offer");
  readSite().then(({ passkeysAt }) => {
    if (!offer.isConnected) return;
    offeredTo.set(myId());
    const choose = () => openKeeping();
    const look = { class: "small light" };
    const ways = passkeysAt
      ? [
          button([icon("key"), t("Keep it with a passkey")], addPasskey, look),
          button(t("Other ways"), choose, { class: "small" }),
        ]
      : button(t("Keep your account"), choose, look);
    fill(offer, h("p", t("Do not lose your progress: you are still a guest.")));
    offer.append(h("div.actions", ways));
    account.watch(() => isGuest() || offer.remove());
  }, ignoring());
  return offer;
}
