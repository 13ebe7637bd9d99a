/** Leaving a match and coming back to it, with what each costs said first. */

import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { note } from "../lobby/seats.js";
import { go } from "../router.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";

/**
 * @param {Api.table.View} view
 * @param {keyof Api.table.Absent} list
 */
const isAmong = ({ absent, table }, list) => absent[list].some((seat) => seat === table.seat);

/** @param {Api.table.View} view */
const leave = ({ table }) => call("table.TableService/Leave", { matchId: table.setup.matchId });

/** Tells the viewer that a bot has their seat, or that they may take the win. */
export class AwayNote {
  element = h("div.away-note");
  #shown = "";
  #playsOn = false;

  /** @param {Api.table.View} view */
  show(view) {
    const lists = /** @type {const} */ (["goneSeats", "seats", "winningSeats"]);
    const list = view.result ? undefined : lists.find((each) => isAmong(view, each));
    const state = !list || (list === "winningSeats" && this.#playsOn) ? "" : list;
    if (state === this.#shown) return;
    this.#shown = state;
    const [words, ...actions] = state ? this.#content(state, view) : [];
    fill(this.element, words && [h("p", { role: "alert" }, words), actions]);
  }

  /**
   * @param {keyof Api.table.Absent} state
   * @param {Api.table.View} view
   */
  #content(state, view) {
    const { matchId, awayGrace } = view.table.setup;
    if (state === "goneSeats") {
      note(matchId, { ended: true });
      return [t("You have left this match for good."), h("a.button", { href: "#/" }, t("Home"))];
    }
    if (state === "seats") {
      const reclaim = () => call("table.TableService/Reclaim", { matchId });
      const words =
        awayGrace && !isAmong(view, "winningSeats")
          ? t("A bot is playing for you. Stay away for {n} seconds, and you lose.", {
              n: Number.parseFloat(awayGrace),
            })
          : t("A bot is playing for you.");
      return [words, button(t("I'm back"), reclaim, { class: "primary" })];
    }
    const playOn = () => {
      this.#playsOn = true;
      this.show(view);
    };
    return [
      t("Your opponents have left, so you have won."),
      button(t("Take the win"), () => leave(view), { class: "primary" }),
      button(t("Play on"), playOn),
    ];
  }
}

/**
 * @param {Api.table.View} view
 * @param {string} roomId
 */
export function offerToLeave(view, roomId) {
  if (view.result || isAmong(view, "goneSeats")) return go("");
  const { matchId, seats, awayGrace } = view.table.setup;
  const isAlone = seats.filter((seat) => !seat.bot).length === 1;
  const hasWon = isAmong(view, "winningSeats");
  async function goAway() {
    await leave(view);
    if (hasWon) return dialog.close();
    if (isAlone || awayGrace) note(matchId, { ended: true });
    if (roomId) await call("lobby.RoomService/LeaveRoom", { roomId }).catch(ignoring());
    go("");
  }
  const stay = isAlone
    ? button(t("Finish later"), () => go(""), { class: "primary" })
    : button(hasWon ? t("Play on") : t("Stay"), () => dialog.close(), { class: "primary" });
  const departure = isAlone ? t("End the match") : t("Leave");
  const dialog = openDialog(
    t("Leave the match?"),
    h("p", consequence(isAlone, hasWon, Boolean(awayGrace))),
    h(
      "div.actions",
      stay,
      button(hasWon ? t("Take the win") : departure, goAway, { class: !hasWon && "danger" }),
    ),
  );
}

/**
 * @param {boolean} isAlone
 * @param {boolean} hasWon
 * @param {boolean} isRated
 */
function consequence(isAlone, hasWon, isRated) {
  if (hasWon) return t("Your opponents have left, so you have won.");
  if (isAlone) return t("Put this match aside and finish it later, or end it for good.");
  return isRated
    ? t("You will lose this ranked match, and cannot come back to it.")
    : t("A bot will take your seat. If you are not back by the end, you come last.");
}
