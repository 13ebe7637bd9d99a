/** Finds a player by name or id. */

import { call } from "../js/api/calls.js";
import { profileOf } from "../js/api/people.js";
import { t } from "../js/i18n.js";
import { readdress } from "../js/router.js";
import { field, form } from "../js/ui/controls.js";
import { h } from "../js/ui/dom.js";
import { loadInto } from "../js/ui/failure.js";
import { personRow, registeredName } from "../js/ui/person.js";
import { rowsOr } from "./parts.js";

/** @type {import("../js/router.js").Screen} */
export function search(inAddress) {
  const results = h("div", { "aria-live": "polite" });
  /** @param {Record<string, string>} values */
  function find({ query }) {
    readdress(`players/${new URLSearchParams({ query })}`);
    return loadInto(results, () => found(query));
  }
  const query = new URLSearchParams(inAddress).get("query") ?? "";
  if (query) find({ query });
  const label = t("A present or former name, part of one, or an id");
  const input = field(label, { name: "query", type: "search", value: query, autocomplete: "off" });
  return h(
    "div.page.narrow.console",
    h("h1", t("Players")),
    h("section.panel", form(input, t("Find"), find), results),
  );
}

/** @param {string} typed */
async function found(typed) {
  const query = registeredName(typed);
  const { players } = await call("lobby.ModerationAdminService/ListPlayers", { query });
  const rows = players.map(({ profile, formerName }) => {
    profileOf(profile.playerId).set(profile);
    return personRow(profile.playerId, formerName && [t("Formerly"), " ", h("bdi", formerName)]);
  });
  return rowsOr(rows, t("Nobody was found."));
}
