/** The open reports and flags, a line for each player, with the longest waiting first. */

import { call } from "../js/api/calls.js";
import { dateAndTime, t } from "../js/i18n.js";
import { showAgain } from "../js/router.js";
import { notice } from "../js/ui/controls.js";
import { h } from "../js/ui/dom.js";
import { failure } from "../js/ui/failure.js";
import { icon } from "../js/ui/icons.js";
import { avatarOf, nameOf } from "../js/ui/person.js";
import { FLAG_KINDS, readReports, reasonOf } from "./evidence.js";
import { chip, loaded } from "./parts.js";

/** @typedef {{playerId: string, at: string, what: string, reporterId?: string}} Item */

/** @type {import("../js/router.js").Screen} */
export function queue(_, left) {
  const list = loaded(waiting, { seconds: 30, until: left });
  return h("div.page.narrow.console", h("h1", t("Reports")), h("section.panel", list));
}

async function waiting() {
  const answers = await Promise.allSettled([openReports(), openFlags()]);
  const items = answers
    .flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const failed = answers.find((answer) => answer.status === "rejected");
  if (!failed && !items.length) return notice("check", t("Nothing is waiting."));
  const rows = [...Map.groupBy(items, (item) => item.playerId).values()].map(playerRow);
  return [failed && failure(failed.reason, showAgain), h("ul.rows", rows)];
}

/** @returns {Promise<Item[]>} */
async function openReports() {
  const reports = await readReports({ withoutMessages: true });
  return reports.map((report) => ({ ...report, at: report.madeAt, what: reasonOf(report) }));
}

/** @returns {Promise<Item[]>} */
async function openFlags() {
  const { flags } = await call("lobby.ModerationAdminService/ListOpenFlags");
  return flags.map((flag) => ({ ...flag, at: flag.raisedAt, what: FLAG_KINDS[flag.kind] }));
}

/** @param {Item[]} items One player's. */
function playerRow(items) {
  const [{ playerId, at }] = items;
  const reporters = new Set(items.flatMap((item) => item.reporterId ?? [])).size;
  const chips = [...Map.groupBy(items, (item) => item.what)].map(([what, same]) =>
    chip(same.length > 1 ? `${what} × ${same.length}` : what, !same[0].reporterId && "gold"),
  );
  const from = reporters > 0 && ` · ${t("from {n} {n|player|players}", { n: reporters })}`;
  const text = h("div.grow", nameOf({ playerId }), h("small", dateAndTime(at), from));
  const parts = [avatarOf({ playerId }), text, h("div.chips", chips), icon("next")];
  return h("li", h("a.row", { href: `#/profile/${playerId}` }, parts));
}
