/** The link to one of the player's own matches, what it shows, and the way to withdraw it. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { linkToShare } from "../ui/sharing.js";
import { toast } from "../ui/toast.js";

/** @type {Record<string, string>} */
const REACHES = {
  REACH_PUBLIC: t("This match is public, so anyone can find it even without a link."),
  REACH_ALL_CARDS: t("Whoever has the link sees your name and all the cards."),
  REACH_OWN_SEAT: t(
    "Whoever has the link sees your name and what your seat saw. The others' names and hands stay hidden.",
  ),
};

/**
 * @param {string} matchId
 * @param {{seat: number, move: string}} [place] Left out, the beginning, at the player's own seat.
 * @param {() => void} [withdrawn]
 */
export async function shareMatch(matchId, place, withdrawn) {
  const { share } = await call("replay.ReplayService/ShareMatch", { matchId });
  const seat = place && share.reach !== "REACH_OWN_SEAT" ? place.seat : share.seat;
  const opening =
    seat === place?.seat
      ? t("The link opens at this seat and move.")
      : t("The link opens at your own seat.");
  async function withdraw() {
    const cost = t("Every link that you have shared to this match stops working, for good.");
    const costs = [cost, share.reach === "REACH_PUBLIC" ? REACHES[share.reach] : ""];
    if (!(await agrees(t("Withdraw the link"), costs, t("Withdraw"), "danger"))) return;
    await call("replay.ReplayService/WithdrawShare", { code: share.code });
    dialog.close();
    toast(t("The link no longer works."));
    withdrawn?.();
  }
  const dialog = openDialog(
    t("Share"),
    h("p", opening, " ", REACHES[share.reach]),
    linkToShare(`shared/${share.code}/${seat}/${place?.move ?? 1}`, t("Link to this match")),
    button(t("Withdraw the link"), withdraw, { class: "danger" }),
  );
}

/**
 * For a match that is somebody else's to withdraw.
 * @param {string} path
 */
export function passOn(path) {
  const link = linkToShare(path, t("Link to this match"));
  openDialog(t("Share"), h("p", t("The link opens at this seat and move.")), link);
}
