/** The friends who can be invited to a room, each with how far that has got. */

import { call } from "../api/calls.js";
import { contacts, hearFromLobby, inbox } from "../api/notifications.js";
import { ownRoom } from "../api/own-room.js";
import { t } from "../i18n.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { personRow } from "../ui/person.js";
import { DEEDS } from "./inbox.js";
import { seatOf } from "./room-news.js";

/** @param {string} roomId */
export async function inviteFriends(roomId) {
  await hearFromLobby();
  const closed = new AbortController();
  const list = h("ul.rows.inbox", { "data-empty": t("You have no friends here yet.") });
  const draw = () =>
    redraw(
      list,
      contacts.value.friends.map((friend) => friendRow(friend, roomId)),
    );
  for (const store of [contacts, inbox, ownRoom]) store.watch(draw, closed.signal);
  openDialog(t("Invite a friend"), list).addEventListener("close", () => closed.abort());
}

/**
 * @param {Api.lobby.Friend} friend
 * @param {string} roomId
 */
function friendRow({ profile: { playerId }, online }, roomId) {
  if (ownRoom.value && seatOf(ownRoom.value, playerId)) {
    return personRow(playerId, null, h("span.chip.good", icon("check"), t("At the table")));
  }
  const { sent, notices } = inbox.value;
  const send = () => call("lobby.SocialService/Invite", { roomId, playerId });
  if (sent.some((each) => each.roomId === roomId && each.recipient.playerId === playerId)) {
    return personRow(playerId, t("Invited"), button(t("Remind"), send, { class: "small" }));
  }
  const answer = notices.find(
    (each) => each.roomId === roomId && each.player.playerId === playerId,
  );
  const hasDeclined = answer?.kind === "NOTICE_KIND_INVITATION_DECLINED";
  const detail = hasDeclined ? DEEDS[answer.kind] : online && h("span.online", t("Online"));
  return personRow(playerId, detail, button(t("Invite"), send, { class: "small primary" }));
}
