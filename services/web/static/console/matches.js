/** A player's ended matches, and whom they usually meet. */

import { call } from "../js/api/calls.js";
import { dateAndTime, t } from "../js/i18n.js";
import { describeFate, describeVoid } from "../js/table/verdict.js";
import { pagedList } from "../js/ui/controls.js";
import { h } from "../js/ui/dom.js";
import { icon } from "../js/ui/icons.js";
import { personRow } from "../js/ui/person.js";
import { kindOfMatch, rowsOr, seated } from "./parts.js";

const MATCHES_SEARCHED = 200;
const OPPONENTS_SHOWN = 6;

/**
 * @param {Api.replay.Match} match
 * @param {string} playerId Empty for someone who has deleted their account.
 */
export const seatOf = ({ summary }, playerId) =>
  summary.setup.seats.findIndex((seat) => !seat.bot && (seat.playerId ?? "") === playerId);

/**
 * It opens the replay from the player's seat.
 * @param {Api.replay.Match} match
 * @param {string} playerId
 */
export function matchRow(match, playerId) {
  const { setup, places, outcomes, endedAt } = match.summary;
  const seat = seatOf(match, playerId);
  const place = match.voided ? undefined : places[seat];
  const title = place ? t("Place {n}", { n: place }) : t("No result");
  const remark = describeVoid(match) || describeFate(outcomes[seat]);
  const parts = [
    h("span.place", { "data-place": place, role: "img", title }, place ?? "–"),
    h(
      "div.grow",
      seated(setup, seat),
      h("small", `${kindOfMatch(setup)} · ${dateAndTime(endedAt)}`),
      remark && h("small.fate", remark),
    ),
  ];
  if (match.sealed) return h("li.row", parts, icon("lock"));
  return h("li", h("a.row", { href: `#/replay/${setup.matchId}/${seat}` }, parts, icon("play")));
}

/** @param {string} playerId */
export function matchList(playerId) {
  return pagedList(
    async (pageToken) => {
      const request = { filter: { playerId }, pageToken, pageSize: pageToken ? 30 : 6 };
      const page = await call("replay.ReplayService/ListMatches", request);
      return { ...page, rows: page.matches.map((match) => matchRow(match, playerId)) };
    },
    { empty: h("p.quiet", t("None")), more: t("Show more") },
  );
}

/** @param {string} playerId */
export async function usualOpponents(playerId) {
  const request = { filter: { playerId }, pageSize: MATCHES_SEARCHED };
  const { matches } = await call("replay.ReplayService/ListMatches", request);
  const meetings = matches.flatMap((match) => {
    const { setup, places } = match.summary;
    const own = seatOf(match, playerId);
    return setup.seats.flatMap(({ playerId: other }, seat) =>
      other && seat !== own ? { other, lead: places[seat] - places[own] } : [],
    );
  });
  const rows = [...Map.groupBy(meetings, ({ other }) => other)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, OPPONENTS_SHOWN)
    .map(([other, met]) => {
      const counts = {
        n: met.length,
        count: matches.length,
        above: met.filter(({ lead }) => lead > 0).length,
        below: met.filter(({ lead }) => lead < 0).length,
      };
      const words = t(
        "In {n} of the last {count} · {above} won against them, {below} lost",
        counts,
      );
      return personRow(other, words);
    });
  return rowsOr(rows, t("None"));
}
