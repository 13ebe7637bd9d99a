import { call } from "../api/calls.js";
import { findRoom } from "../api/own-room.js";
import { t } from "../i18n.js";
import { costOfLeaving, costToHeldSeat } from "../lobby/costs.js";
import { redirect } from "../router.js";
import { button, notice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";
import { toast } from "../ui/toast.js";

const LOOK_EVERY_MS = 3000;

/** Where a table's link leads. @type {import("../router.js").Screen} */
export async function join(typed, left) {
  // Unlike `decodeURIComponent`, this takes a link that was cut short in the middle of an escape.
  const code = new URLSearchParams(`code=${typed}`).get("code") ?? "";
  const page = h("div.page.narrow");

  async function enter() {
    const request = { code, lookFirst: true, orWatch: true };
    const { room, watching } = await call("lobby.RoomService/JoinRoom", request);
    if (left.aborted) return null;
    if (room) redirect(`room/${room.roomId}`);
    else if (watching.matchId) {
      toast(t("The table is full, so you are watching."));
      redirect(`match/${watching.matchId}`);
    } else {
      setTimeout(() => left.aborted || loadInto(page, enter), LOOK_EVERY_MS);
      const words = t(
        "The table is full. Stay here to watch its match, or to take a seat that comes free.",
      );
      return notice("eye", words, h("a.button", { href: "#/" }, t("Home")));
    }
    return null;
  }

  const [present, heldSeat] = await Promise.all([findRoom(), costToHeldSeat()]);
  const isThere = present?.code === code.replace(/\W/g, "").toUpperCase();
  const costs = isThere ? "" : [present && costOfLeaving(present), heldSeat].join(" ").trim();
  const ways = h(
    "div.actions",
    h("a.button", { href: "#/" }, t("Cancel")),
    button(t("Join"), () => loadInto(page, enter), { class: "primary" }),
  );
  if (costs) fill(page, h("h1", t("Join another table?")), notice("people", costs, ways));
  else fill(page, await enter());
  return page;
}
