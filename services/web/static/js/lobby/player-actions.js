/** What one player can do about another: befriend, mute, block and report. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { contacts } from "../api/notifications.js";
import { newId } from "../api/transport.js";
import { t } from "../i18n.js";
import { chatOnScreen, silenced } from "../talk/company.js";
import { button, choice, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { nameText } from "../ui/person.js";
import { toast } from "../ui/toast.js";
import { REPORT_REASONS } from "../ui/words.js";

/**
 * @param {Api.lobby.Profile[]} list
 * @param {string} playerId
 */
const has = (list, playerId) => list.some((profile) => profile.playerId === playerId);

/** @param {string} playerId */
const isFriend = (playerId) =>
  contacts.value.friends.some(({ profile }) => profile.playerId === playerId);

/**
 * @param {string} playerId
 * @param {AbortSignal} until
 */
export function playerActions(playerId, until) {
  const element = h("div.actions");
  function draw() {
    const isBlocked = has(contacts.value.blocked, playerId);
    redraw(
      element,
      !isBlocked && [friendButton(playerId), muteButton(playerId)],
      isBlocked
        ? button(t("Unblock"), () => unblock(playerId))
        : button(t("Block"), () => block(playerId)),
      button(t("Report"), () => report(playerId), { class: "danger" }),
    );
  }
  for (const store of [contacts, silenced]) store.watch(draw, until);
  return element;
}

/** @param {string} playerId */
function friendButton(playerId) {
  if (isFriend(playerId)) return button(t("Remove from friends"), () => unfriend(playerId));
  const { requestsSent, requestsReceived } = contacts.value;
  const disabled = has(requestsSent, playerId);
  const offer = has(requestsReceived, playerId) ? t("Accept as a friend") : t("Add a friend");
  const befriend = () => call("lobby.SocialService/AddFriend", { playerId });
  return button(disabled ? t("Request sent") : offer, befriend, { disabled });
}

/** @param {string} playerId */
function muteButton(playerId) {
  const others = silenced.value.filter((id) => id !== playerId);
  return silenced.value.includes(playerId)
    ? button(t("Unmute voice and chat"), () => silenced.set(others))
    : button(t("Mute voice and chat"), () => silenced.set([...others, playerId]));
}

/** @param {string} playerId */
export async function unfriend(playerId) {
  const question = t("Remove {name} from your friends?", { name: nameText({ playerId }) });
  const cost = t("To be friends again, one of you must ask and the other accept.");
  if (!(await agrees(question, [cost], t("Remove"), "danger"))) return;
  await call("lobby.SocialService/RemoveFriend", { playerId });
}

/** @param {string} playerId */
async function block(playerId) {
  const costs = [
    t("You will not hear from them, or begin another match with them. They are not told."),
    isFriend(playerId) ? t("Your friendship ends, and unblocking does not bring it back.") : "",
  ];
  const question = t("Block {name}?", { name: nameText({ playerId }) });
  if (!(await agrees(question, costs, t("Block"), "danger"))) return;
  await call("lobby.SocialService/SetBlocked", { playerId, blocked: true });
}

/** @param {string} playerId */
export const unblock = (playerId) =>
  call("lobby.SocialService/SetBlocked", { playerId, blocked: false });

/** @param {string} playerId */
function report(playerId) {
  const [requestId, tableId] = [newId(), chatOnScreen.value];
  let [[reason]] = REPORT_REASONS;
  const fields = [
    choice(t("Reason"), REPORT_REASONS, reason, (chosen) => (reason = chosen)),
    field(t("What happened?"), { name: "comment", required: false, maxlength: 500 }),
  ];
  /** @param {Record<string, string>} values */
  async function send({ comment }) {
    const request = { requestId, playerId, tableId, reason, comment };
    await call("voice.ChatService/ReportPlayer", request);
    dialog.close();
    toast(t("Thank you. The report is with the operators."));
  }
  const dialog = openDialog(t("Report"), form(fields, t("Send"), send));
}
