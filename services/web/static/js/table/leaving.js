/** Leaving a match and coming back to it, with what each costs said first. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { ownRoom } from "../api/own-room.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { costOfLeaving, inTournament } from "../lobby/costs.js";
import { isDaily } from "../lobby/duplicate.js";
import { note } from "../lobby/seats.js";
import { go } from "../router.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { nameText } from "../ui/person.js";
import { toast } from "../ui/toast.js";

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
 * Tells the table of each other person who goes or comes back.
 * @param {import("../store.js").Store<Api.table.View>} views
 */
export function tellOfAbsences(views) {
  let before = views.value.absent;
  views.watch(({ absent, table, result }) => {
    /** @type {(list: "seats" | "goneSeats", seat: number) => boolean} */
    const hasChanged = (list, seat) => absent[list].includes(seat) !== before[list].includes(seat);
    const lines = table.setup.seats.flatMap((occupant, seat) => {
      const name = nameText(occupant, seat);
      if (seat === table.seat) return [];
      if (hasChanged("goneSeats", seat)) return t("{name} has left for good.", { name });
      if (!hasChanged("seats", seat)) return [];
      return absent.seats.includes(seat)
        ? t("{name} is away, so a bot is playing that seat.", { name })
        : t("{name} is back.", { name });
    });
    before = absent;
    if (lines.length && !result) toast(lines.join(" "));
  });
}

/** @param {Api.table.View} view */
const otherPeople = ({ table }) =>
  table.setup.seats.flatMap(({ bot }, seat) => (bot || seat === table.seat ? [] : seat));

/**
 * Nothing where a bot would only hold the seat.
 * @param {Api.table.View} view
 */
function finalConsequence(view) {
  const others = otherPeople(view);
  if (isAmong(view, "winningSeats")) return t("Your opponents have left, so you have won.");
  if (view.table.setup.awayGrace) {
    return t("You will lose this ranked match, and cannot come back to it.");
  }
  if (isDaily(view.table.setup)) {
    return t("Its deals that you have not finished will score 0%, and your streak will end.");
  }
  if (!others.length) return t("It ends unfinished, and cannot be taken up again.");
  const isLast = others.every((seat) => view.absent.seats.includes(seat));
  return isLast ? t("Everyone else is away, so the match ends for good when you leave.") : "";
}

/** @param {string} roomId */
const costToRoom = (roomId) =>
  ownRoom.value?.roomId === roomId ? costOfLeaving(ownRoom.value) : "";

/**
 * @param {Api.table.View} view
 * @param {string} roomId
 * @param {boolean} forGood
 */
async function depart(view, roomId, forGood) {
  await leave(view);
  if (forGood) note(view.table.setup.matchId, { ended: true });
  if (roomId) await call("lobby.RoomService/LeaveRoom", { roomId }).catch(ignoring());
}

/**
 * @param {Api.table.View} view
 * @param {string} roomId
 */
export function offerToLeave(view, roomId) {
  const { setup } = view.table;
  const wayOut = inTournament(setup) ? `tournament/${setup.contest.id}` : "";
  if (view.result || isAmong(view, "goneSeats")) return go(wayOut);
  const isAlone = !otherPeople(view).length && !wayOut;
  const hasWon = isAmong(view, "winningSeats");
  const final = finalConsequence(view);
  async function goAway() {
    if (hasWon) return leave(view).then(() => dialog.close());
    await depart(view, roomId, Boolean(final));
    go(wayOut);
  }
  const stay = isAlone
    ? button(t("Finish later"), () => go(""), { class: "primary" })
    : button(hasWon ? t("Play on") : t("Stay"), () => dialog.close(), { class: "primary" });
  const departure = isAlone ? t("End the match") : t("Leave");
  const consequence = isAlone
    ? t("Put this match aside and finish it later, or end it for good.")
    : final || t("A bot will take your seat. If you are not back by the end, you come last.");
  const toRoom = isDaily(view.table.setup) ? final : costToRoom(roomId);
  const dialog = openDialog(
    t("Leave the match?"),
    h("p", consequence),
    wayOut ? h("p", t("To play the next round, you will have to check in again.")) : null,
    toRoom ? h("p", isAlone && `${t("If you end it:")} `, toRoom) : null,
    h(
      "div.actions",
      stay,
      button(hasWon ? t("Take the win") : departure, goAway, { class: !hasWon && "danger" }),
    ),
  );
}

/**
 * Gives a match up from a list. False if the player thinks better of it.
 * @param {Api.table.View} view
 * @param {string} roomId
 */
export async function discard(view, roomId) {
  const cost = finalConsequence(view) || t("A bot will play your seat out, and you come last.");
  const yes = isAmong(view, "winningSeats") ? t("Take the win") : t("Discard");
  const agreed = await agrees(t("Discard the match"), [cost, costToRoom(roomId)], yes, "danger");
  if (agreed) await depart(view, roomId, true);
  return agreed;
}
