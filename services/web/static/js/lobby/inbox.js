/** Invitations, and the answers to the player's own. They stay until answered or seen. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { inbox, matches } from "../api/notifications.js";
import { ignoring } from "../api/transport.js";
import { playSound } from "../audio/effects.js";
import { describeRules } from "../games/describing.js";
import { learnGames, titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { currentRoute, go } from "../router.js";
import { button, iconButton } from "../ui/controls.js";
import { personRow, shownName } from "../ui/person.js";
import { toast } from "../ui/toast.js";
import { costOfLookingAway, queueUnlessCostly, timedMatch } from "./costs.js";

/** Each follows a name. @type {Record<string, string>} */
export const DEEDS = {
  NOTICE_KIND_FRIEND_ACCEPTED: t("is now your friend."),
  NOTICE_KIND_FRIEND_DECLINED: t("has declined your friend request."),
  NOTICE_KIND_INVITATION_ACCEPTED: t("has accepted your invitation."),
  NOTICE_KIND_INVITATION_DECLINED: t("has declined your invitation."),
  NOTICE_KIND_PARTNER_DECLINED: t("has declined to be your partner, so you have left the queue."),
  NOTICE_KIND_KICKED: t("has removed you from the table."),
};

/** @param {Api.lobby.Notice} notice */
export const describeNotice = ({ player, kind }) => `${shownName(player)} ${DEEDS[kind]}`;

/** @param {Api.lobby.Notice[]} notices */
export const dismiss = (notices) =>
  call("lobby.SocialService/DismissNotices", { ids: notices.map(({ id }) => id) });

/** @param {Api.lobby.Invitation} invitation */
function describeInvitation({ rules, roomId }) {
  const facts = [titleOf(rules), describeRules(rules), !roomId && t("ranked, as partners")];
  return facts.filter(Boolean).join(" · ");
}

/** @param {Api.lobby.Invitation} invitation */
export function invitationRow(invitation) {
  const { sender, roomId } = invitation;
  const decline = () =>
    call("lobby.SocialService/DeclineInvitation", { roomId, senderId: sender.playerId });
  return personRow(
    sender.playerId,
    `${t("Invitation")}: ${describeInvitation(invitation)}`,
    button(t("Join"), () => accept(invitation), { class: "small primary" }),
    iconButton("close", t("Decline"), decline),
  );
}

/** @param {Api.lobby.Invitation} invitation */
async function accept({ code, rules, sender }) {
  const timed = timedMatch();
  const cost = timed && costOfLookingAway(timed);
  if (cost && !(await agrees(t("Leave the match?"), [cost], t("Join"), "danger"))) return;
  return code ? go(`join/${code}`) : queueUnlessCostly({ rules, partnerId: sender.playerId });
}

/** @param {Api.lobby.Invitation} invitation */
const keyOf = ({ roomId, sender, sentAt }) => `${roomId} ${sender.playerId} ${sentAt}`;

/** Announces what comes while the page is open. What was there before has only the badge. */
export function watchInbox() {
  let known = new Set();
  let offered = { key: "", takeBack() {} };
  inbox.watch(async ({ invitations, notices }) => {
    const invitation = invitations.find((each) => !known.has(keyOf(each)));
    const notice = notices.find(({ id }) => !known.has(id));
    known = new Set([...invitations.map(keyOf), ...notices.map(({ id }) => id)]);
    if (!known.has(offered.key)) offered.takeBack();
    if (!matches.value) return;
    // The room's own screen says this in its place.
    const isShown = notice?.kind === "NOTICE_KIND_KICKED" && notice.roomId === currentRoute().id;
    if (notice && !isShown) {
      toast(describeNotice(notice));
      // A yes needs no second look.
      const isSettled = notice.kind.endsWith("_ACCEPTED") && !document.hidden;
      if (isSettled) dismiss([notice]).catch(ignoring());
    }
    if (!invitation) return;
    await learnGames();
    const about = { name: shownName(invitation.sender), game: describeInvitation(invitation) };
    const join = button(t("Join"), () => accept(invitation), { class: "primary small" });
    const takeBack = toast(t("{name} invites you: {game}", about), join);
    offered = { key: keyOf(invitation), takeBack };
    playSound("message");
  });
}
