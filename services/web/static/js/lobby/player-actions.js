/** What one player can do about another: befriend, block and report. */

import { call } from "../api/calls.js";
import { contacts } from "../api/notifications.js";
import { newId } from "../api/transport.js";
import { t } from "../i18n.js";
import { button, choice, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @type {[Api.voice.ReportReason, string][]} */
const REASONS = [
  ["REPORT_REASON_ABUSE", t("Abuse")],
  ["REPORT_REASON_SPAM", t("Spam")],
  ["REPORT_REASON_CHEATING", t("Cheating")],
  ["REPORT_REASON_OFFENSIVE_NAME", t("Name")],
];

/**
 * @param {string} playerId
 * @param {string} tableId Whose chat goes with a report, if any.
 * @param {AbortSignal} until
 */
export function playerActions(playerId, tableId, until) {
  const element = h("div.actions");
  /** @param {Api.lobby.Profile[]} list */
  const isIn = (list) => list.some((profile) => profile.playerId === playerId);
  contacts.watch(({ friends, requestsSent, blocked }) => {
    const isBlocked = isIn(blocked);
    const isFriend = isIn(friends.map((friend) => friend.profile));
    const befriend = () => call("lobby.SocialService/AddFriend", { playerId });
    const block = () => call("lobby.SocialService/SetBlocked", { playerId, blocked: !isBlocked });
    const disabled = isIn(requestsSent);
    redraw(
      element,
      !isFriend &&
        !isBlocked &&
        button(disabled ? t("Request sent") : t("Add a friend"), befriend, { disabled }),
      button(isBlocked ? t("Unblock") : t("Block"), block),
      button(t("Report"), () => report(playerId, tableId), { class: "danger" }),
    );
  }, until);
  return element;
}

/**
 * @param {string} playerId
 * @param {string} tableId
 */
function report(playerId, tableId) {
  let [[reason]] = REASONS;
  const fields = [
    choice(t("Reason"), REASONS, reason, (chosen) => (reason = chosen)),
    field(t("What happened?"), { name: "comment", required: false, maxlength: 500 }),
  ];
  /** @param {Record<string, string>} values */
  async function send({ comment }) {
    const request = { requestId: newId(), playerId, tableId, reason, comment };
    await call("voice.ChatService/ReportPlayer", request);
    dialog.close();
    toast(t("Thank you. The report is with the operators."));
  }
  const dialog = openDialog(t("Report"), form(fields, t("Send"), send));
}
