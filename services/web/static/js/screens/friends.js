import { call } from "../api/calls.js";
import { contacts, hearFromLobby, inbox } from "../api/notifications.js";
import { profileOf } from "../api/people.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { dateAndTime, t } from "../i18n.js";
import { DEEDS, dismiss, invitationRow } from "../lobby/inbox.js";
import { unblock, unfriend } from "../lobby/player-actions.js";
import { button, form, iconButton, panel } from "../ui/controls.js";
import { fill, h, redraw } from "../ui/dom.js";
import { personRow, registeredName, shownName } from "../ui/person.js";
import { toast } from "../ui/toast.js";

/** @param {string} playerId */
const add = (playerId) => call("lobby.SocialService/AddFriend", { playerId });
/** @param {string} playerId */
const remove = (playerId) => call("lobby.SocialService/RemoveFriend", { playerId });
/** @type {(playerId: string, label: string) => HTMLElement} */
const removal = (playerId, label) => iconButton("close", label, () => remove(playerId));

/** @type {import("../router.js").Screen} */
export async function friends(_, left) {
  await hearFromLobby();
  const label = t("A player's name");
  const name = h("input", { required: true, placeholder: label, "aria-label": label });
  async function addByName() {
    const { profile } = await call("lobby.ProfileService/FindProfile", {
      name: registeredName(name.value),
    });
    if (profile.playerId === myId()) return toast(t("That is your own name."));
    await add(profile.playerId);
    name.value = "";
  }
  const ownName = h("b");
  profileOf(myId()).watch((profile) => fill(ownName, h("bdi", shownName(profile))), left);
  const lists = h("div.stack");
  contacts.watch((all) => redraw(lists, sections(all)), left);
  const adding = h(
    "section.game",
    h("h2", t("Add a friend")),
    form(name, t("Add"), addByName, "inline"),
    h("p.quiet", t("Friends can find you by your name:"), " ", ownName),
  );
  return h("div.page.narrow", h("h1", t("Friends")), waitingPanel(left), adding, lists);
}

/**
 * All that the badge counts. A notice goes once this screen has shown it and is left.
 * @param {AbortSignal} left
 */
function waitingPanel(left) {
  const list = h("ul.rows.inbox");
  const element = panel(t("Waiting for you"), list);
  function draw() {
    const { invitations, notices } = inbox.value;
    const requests = contacts.value.requestsReceived.map(requestRow);
    const rows = [...invitations.map(invitationRow), ...requests, ...notices.map(noticeRow)];
    redraw(list, rows);
    element.hidden = !rows.length;
  }
  for (const store of [contacts, inbox]) store.watch(draw, left);
  left.addEventListener("abort", () => {
    if (inbox.value.notices.length) dismiss(inbox.value.notices).catch(ignoring());
  });
  return element;
}

/** @param {Api.lobby.Profile} profile */
function requestRow({ playerId }) {
  const accept = button(t("Accept"), () => add(playerId), { class: "small primary" });
  return personRow(
    playerId,
    t("wants to be your friend."),
    accept,
    removal(playerId, t("Decline")),
  );
}

/** @param {Api.lobby.Notice} notice */
function noticeRow(notice) {
  const detail = [DEEDS[notice.kind], h("br"), dateAndTime(notice.at)];
  const seen = iconButton("check", t("Got it"), () => dismiss([notice]));
  return personRow(notice.player.playerId, detail, seen);
}

/** @param {Api.lobby.Contacts} all */
function sections({ friends, requestsSent, blocked }) {
  const made = friends.map(({ profile: { playerId }, online }) =>
    personRow(
      playerId,
      online ? h("span.online", t("Online")) : t("Offline"),
      iconButton("close", t("Remove"), () => unfriend(playerId)),
    ),
  );
  const sent = requestsSent.map(({ playerId }) =>
    personRow(playerId, t("Request sent"), removal(playerId, t("Cancel"))),
  );
  const barred = blocked.map(({ playerId }) =>
    personRow(
      playerId,
      null,
      button(t("Unblock"), () => unblock(playerId), { class: "small" }),
    ),
  );
  return [
    panel(
      t("Your friends"),
      h("ul.rows", { "data-empty": t("You have no friends here yet.") }, made, sent),
    ),
    barred.length > 0 && panel(t("Blocked"), h("ul.rows", barred)),
  ];
}
