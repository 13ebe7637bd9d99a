/** Tells a player who is elsewhere in the app of an invitation, or of a match that has begun. */

import { call } from "../api/calls.js";
import { invitations, matches } from "../api/notifications.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { currentRoute, go } from "../router.js";
import { button } from "../ui/controls.js";
import { toast } from "../ui/toast.js";
import { GAMES } from "../ui/words.js";
import { joinQueue, remember } from "./seats.js";

/** @param {Api.lobby.Invitation} invitation */
export function accept({ code, rules, sender }) {
  return code ? go(`join/${code}`) : joinQueue({ rules, partnerId: sender.playerId });
}

/** @param {Api.lobby.Invitation} invitation */
export const decline = ({ roomId }) => call("lobby.SocialService/DeclineInvitation", { roomId });

export function watchForSummons() {
  /** @type {Set<string>} */
  let invited = new Set();
  invitations.watch((all) => {
    /** @param {Api.lobby.Invitation} invitation */
    const key = ({ roomId, sender }) => `${roomId} ${sender.playerId}`;
    const fresh = all.find((invitation) => !invited.has(key(invitation)));
    invited = new Set(all.map(key));
    if (!fresh || !currentRoute().name) return;
    const words = { name: fresh.sender.name, game: GAMES[fresh.rules.game] };
    const join = button(t("Join"), () => accept(fresh), { class: "primary small" });
    toast(t("{name} invites you: {game}", words), join);
    playSound("message");
  });

  /** @type {Set<string> | undefined} */
  let begun;
  matches.watch((all) => {
    if (!all) return;
    const fresh = all.find(
      ({ matchId, setup }) => begun?.has(matchId) === false && setup.mode !== "MODE_SOLO",
    );
    begun = new Set(all.map(({ matchId }) => matchId));
    const { name, id } = currentRoute();
    if (!fresh || id === fresh.matchId || ["room", "queue"].includes(name)) return;
    const join = button(t("Join"), () => go(remember(fresh)), { class: "primary small" });
    toast(t("Your match has begun."), join);
    playSound("turn");
  });
}
