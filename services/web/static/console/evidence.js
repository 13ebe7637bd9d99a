/** A report with its chat and its matches, and a flag with its figures. */

import { call } from "../js/api/calls.js";
import { dateAndTime, locale, t } from "../js/i18n.js";
import { wordsOf } from "../js/talk/phrases.js";
import { h } from "../js/ui/dom.js";
import { nameOf, nameWithMenu } from "../js/ui/person.js";
import { labelOf, REPORT_REASONS } from "../js/ui/words.js";
import { matchRow, seatOf } from "./matches.js";
import { listed, loaded, rowsOr } from "./parts.js";

const [PAGE, MOST_REPORTS] = [100, 2000];
const MATCHES_SHOWN = 3;
const DAY_MS = 86_400_000;

/** @type {Record<string, string>} */
export const FLAG_KINDS = {
  FLAG_KIND_BOT_ADVICE: t("Plays like our bots"),
  FLAG_KIND_SHARED_CARDS: t("May know another's cards"),
  FLAG_KIND_THROWN_MATCHES: t("Thrown matches"),
  FLAG_KIND_RING: t("Ring of accounts"),
};

/** @param {Api.voice.Report} report */
export const reasonOf = ({ reason }) => labelOf(REPORT_REASONS, reason) || t("Something else");

/**
 * Oldest first.
 * @param {Api.Draft<Api.voice.ListReportsRequest>} wanted
 */
export async function readReports(wanted) {
  /** @type {Api.voice.Report[]} */
  const all = [];
  while (all.length < MOST_REPORTS) {
    const request = { ...wanted, afterNumber: all.at(-1)?.number };
    const { reports } = await call("voice.VoiceAdminService/ListReports", request);
    all.push(...reports);
    if (reports.length < PAGE) break;
  }
  return all;
}

/** @param {Api.voice.Report} report */
export function reportDetails(report) {
  const { reporterId, playerId, comment, messages } = report;
  const lines = messages.map((message) =>
    h(
      "li",
      { class: message.senderId === playerId && "theirs" },
      h("small", new Date(message.sentAt).toLocaleTimeString(locale)),
      nameOf({ playerId: message.senderId }),
      h("bdi", wordsOf(message)),
    ),
  );
  return [
    h("p", t("Reported by"), " ", nameWithMenu({ playerId: reporterId })),
    comment && h("blockquote", h("bdi", comment)),
    lines.length > 0 && h("ol.transcript", { tabindex: 0, "aria-label": t("Chat") }, lines),
    loaded(() => matchesBehind(report)),
  ];
}

/**
 * The last that the two had begun together when the report was made.
 * @param {Api.voice.Report} report
 */
async function matchesBehind({ playerId, reporterId, madeAt }) {
  // By the reporter, since a deleted player's matches can no longer be searched for.
  const filter = { playerId: reporterId, until: new Date(Date.parse(madeAt) + DAY_MS).toJSON() };
  const { matches } = await call("replay.ReplayService/ListMatches", { filter, pageSize: 200 });
  const { profiles } = await call("lobby.ProfileService/GetProfiles", { playerIds: [playerId] });
  const seatedAs = profiles[0].deleted ? "" : playerId;
  const rows = matches
    .filter(({ summary }) => Date.parse(summary.startedAt) <= Date.parse(madeAt))
    .filter((match) => seatOf(match, seatedAs) >= 0)
    .slice(0, MATCHES_SHOWN)
    .map((match) => matchRow(match, seatedAs));
  return rowsOr(rows, t("No match of these two has ended."));
}

/**
 * @param {Api.lobby.Flag} flag
 * @param {string} playerId
 */
export function flagDetails({ evidence }, playerId) {
  const others = evidence.playerIds.filter((id) => id !== playerId);
  const names = others.map((id) => nameWithMenu({ playerId: id }));
  const figures = evidence.figures.map(({ label, value, usual, share }) => {
    const style = share ? "percent" : "decimal";
    const { format } = new Intl.NumberFormat(locale, { style, maximumFractionDigits: 2 });
    const cells = [format(value), usual === undefined ? "–" : format(usual)];
    return h("tr", h("th", t(label)), h("td", h("b", cells[0])), h("td", cells[1]));
  });
  const heading = h("tr", h("td"), h("th", t("Found")), h("th", t("In honest play")));
  const replays = evidence.matchIds.map((id, index) =>
    h("a.button.small", { href: `#/replay/${id}` }, index + 1),
  );
  return [
    names.length > 0 && h("p", t("Together with"), " ", listed(names, ", ")),
    figures.length > 0 && h("table.findings", h("thead", heading), h("tbody", figures)),
    replays.length > 0 && h("small", t("Replays, the most telling first")),
    h("div.actions.start.replays", replays),
  ];
}

/** @param {Api.voice.Report} report */
export const reportTitle = (report) => `${reasonOf(report)} · ${dateAndTime(report.madeAt)}`;

/** @param {Api.lobby.Flag} flag */
export const flagTitle = ({ evidence, raisedAt }) =>
  `${FLAG_KINDS[evidence.kind]} · ${dateAndTime(raisedAt)}`;
