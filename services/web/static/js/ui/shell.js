/** The bar at the top, whose links move to the bottom on a phone. */

import { connected, contacts } from "../api/notifications.js";
import { profileOf } from "../api/people.js";
import { login } from "../api/session.js";
import { t } from "../i18n.js";
import { currentRoute } from "../router.js";
import { connectionStatus } from "./connection.js";
import { iconButton } from "./controls.js";
import { fill, h, set } from "./dom.js";
import { icon } from "./icons.js";
import { avatarOf, nameOf } from "./person.js";
import { openSettings } from "./settings.js";

/** @type {[string, import("./icons.js").IconName, string][]} */
const PLACES = [
  ["", "cards", t("Play")],
  ["rankings", "trophy", t("Rankings")],
  ["friends", "people", t("Friends")],
  ["history", "clock", t("History")],
  ["rules", "book", t("Rules")],
];

export function navigation() {
  const links = PLACES.map(([path, picture, label]) =>
    h("a", { href: `#/${path}` }, icon(picture), h("span", label)),
  );
  const markCurrent = () => {
    PLACES.forEach(([path], index) => {
      set(links[index], { "aria-current": path === currentRoute().name ? "page" : null });
    });
  };
  addEventListener("hashchange", markCurrent);
  markCurrent();
  contacts.watch(({ requestsReceived }) => {
    set(links[2], { "data-count": requestsReceived.length || null });
  });

  return h(
    "header.top",
    h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "trickhall"),
    h("nav", links),
    ownProfileLink(),
    iconButton("sliders", t("Settings"), openSettings),
    connectionStatus(connected),
  );
}

function ownProfileLink() {
  const link = h("a.me", { href: "#/profile", title: t("Profile") });
  const signedIn = new AbortController();
  login.watch((current) => {
    if (!current) return;
    signedIn.abort();
    const me = { playerId: current.playerId };
    profileOf(me.playerId).watch(() => fill(link, avatarOf(me), nameOf(me)));
  }, signedIn.signal);
  return link;
}
