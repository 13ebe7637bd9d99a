/** The bar at the top, whose links move to the bottom on a phone. */

import { connected, contacts, inbox } from "../api/notifications.js";
import { profileOf } from "../api/people.js";
import { login } from "../api/session.js";
import { t } from "../i18n.js";
import { connectionStatus } from "./connection.js";
import { iconButton } from "./controls.js";
import { fill, h, set } from "./dom.js";
import { placeLinks } from "./frame.js";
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
  const links = placeLinks(PLACES);
  const friends = links[PLACES.findIndex(([path]) => path === "friends")];
  function count() {
    const { invitations, notices } = inbox.value;
    const waiting = [...contacts.value.requestsReceived, ...invitations, ...notices];
    set(friends, { "data-count": waiting.length || null });
  }
  for (const store of [contacts, inbox]) store.watch(count);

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
