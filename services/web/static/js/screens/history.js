import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { describeRules } from "../games/describing.js";
import { titleOf } from "../games/terms.js";
import { dateAndTime, figure, t } from "../i18n.js";
import { shareMatch } from "../replay/share.js";
import { describeEnding, describeFate, describeVoid } from "../table/verdict.js";
import { iconButton, notice, pagedList } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatarOf } from "../ui/person.js";
import { modeOf } from "../ui/words.js";

/** @type {import("../router.js").Screen} */
export async function history(id) {
  const playerId = id || myId();
  const shared = playerId === myId() ? sharedMatches() : new Set();
  const list = await pagedList(
    async (pageToken) => {
      const request = { filter: { playerId }, pageToken };
      const [page, ids] = await Promise.all([
        call("replay.ReplayService/ListMatches", request),
        shared,
      ]);
      const rows = page.matches.map((match) => {
        const [row, { matchId }] = [matchRow(match, playerId), match.summary.setup];
        if (ids.has(matchId)) markShared(row, matchId);
        return row;
      });
      return { ...page, rows };
    },
    {
      empty: notice("clock", t("Finished matches will be here, ready to replay.")),
      more: t("Show more"),
    },
  );
  return h("div.page.narrow", h("h1", t("History")), h("section.panel.history", list));
}

async function sharedMatches() {
  const ids = new Set();
  let pageToken = "";
  do {
    const page = await call("replay.ReplayService/ListShares", { pageToken, pageSize: 200 });
    for (const { matchId } of page.shares) ids.add(matchId);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return ids;
}

/**
 * @param {HTMLElement} row
 * @param {string} matchId
 */
function markShared(row, matchId) {
  const open = () => shareMatch(matchId, undefined, () => mark.remove());
  const mark = iconButton("link", t("Shared by a link"), open);
  row.classList.add("inline");
  row.append(mark);
}

/**
 * @param {Api.replay.Match} match
 * @param {string} playerId
 */
function matchRow(match, playerId) {
  const { summary, totals } = match;
  const { setup, places, outcomes, endedAt } = summary;
  const seat = setup.seats.findIndex((occupant) => occupant.playerId === playerId);
  const place = match.voided ? undefined : places[seat];
  const title = place ? t("Place {n}", { n: place }) : t("No result");
  const othersLeft = outcomes.some(describeFate) && t("Someone else left");
  const ending = places.length ? undefined : describeEnding(summary);
  const remark = describeVoid(match) || ending || describeFate(outcomes[seat]) || othersLeft;
  const others = setup.seats.map((occupant, index) => index !== seat && avatarOf(occupant, index));
  const link = h(
    "a.row",
    { href: `#/replay/${setup.matchId}` },
    h("span.place", { "data-place": place, role: "img", title }, place ?? "–"),
    h("span.tile.wide-only", { "data-game": setup.rules.game }, icon("cards")),
    h(
      "div.grow",
      h("b", titleOf(setup.rules)),
      h("small", `${modeOf(setup)} · ${dateAndTime(endedAt)}`),
      h("small", describeRules(setup.rules)),
      remark && h("small.fate", remark),
    ),
    h("span.faces.wide-only", others),
    h("b.change", figure(totals[seat])),
    icon("next"),
  );
  return h("li", link);
}
