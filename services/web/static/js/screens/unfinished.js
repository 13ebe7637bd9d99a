import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { isLive } from "../lobby/seats.js";
import { matchRow } from "../lobby/unfinished.js";
import { notice, pagedList } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @type {import("../router.js").Screen} */
export async function unfinished() {
  const list = await pagedList(
    async (pageToken) => {
      const page = await call("lobby.PlayService/ListMatches", { pageToken });
      return { ...page, rows: page.assignments.filter(isLive).map(removableRow) };
    },
    { empty: notice("cards", t("You have no unfinished matches.")), more: t("Show more") },
  );
  return h("div.page.narrow", h("h1", t("Unfinished matches")), h("div.waiting", list));
}

/** @param {Api.lobby.Assignment} seat */
function removableRow(seat) {
  const row = matchRow(seat, () => row.remove());
  return row;
}
