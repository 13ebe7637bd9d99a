/** Matches in progress, as a spectator sees them: with nobody's hand. */

import { call } from "../js/api/calls.js";
import { dateAndTime, t } from "../js/i18n.js";
import { go, redirect, repeatUntil } from "../js/router.js";
import { TableLayout } from "../js/table/layout.js";
import { scoreSheet } from "../js/table/sheet.js";
import { emptyBoard, Stage } from "../js/table/stage.js";
import { notice } from "../js/ui/controls.js";
import { fill, h } from "../js/ui/dom.js";
import { icon } from "../js/ui/icons.js";
import { kindOfMatch, rowsOr, seated } from "./parts.js";

const LONGEST_MATCH_MS = 6 * 3600_000;
const IDLE_MS = 10 * 60_000;
const MOST_SHOWN = 50;
const LOOK_MS = 5000;

/** Ids begin with their time, so this passes over the solo matches that were left long ago. */
function firstRecentId() {
  const time = (Date.now() - LONGEST_MATCH_MS).toString(16).padStart(12, "0");
  return time.padEnd(32, "0");
}

/** @param {Api.table.OpenMatch} match */
const peopleIn = ({ setup }) => setup.seats.filter((seat) => seat.playerId).length;

export async function liveMatches() {
  /** @type {Api.table.OpenMatch[]} */
  const open = [];
  for (let afterMatchId = firstRecentId(); afterMatchId; ) {
    const { matches } = await call("table.TableAdminService/ListOpenMatches", { afterMatchId });
    open.push(...matches);
    afterMatchId = matches.length < 500 ? "" : matches[matches.length - 1].setup.matchId;
  }
  const live = open.filter(({ changedAt }) => Date.now() - Date.parse(changedAt) < IDLE_MS);
  const rows = live
    .reverse()
    .sort((a, b) => peopleIn(b) - peopleIn(a))
    .slice(0, MOST_SHOWN)
    .map(({ setup, startedAt }) => {
      const facts = h("small", `${kindOfMatch(setup)} · ${dateAndTime(startedAt)}`);
      const text = h("div.grow", seated(setup), facts);
      return h("li", h("a.row", { href: `#/live/${setup.matchId}` }, text, icon("next")));
    });
  const counts = { n: rows.length, count: live.length };
  return [
    live.length > rows.length && h("small", t("{n} of {count}", counts)),
    rowsOr(rows, t("Nobody is playing now.")),
  ];
}

/** @type {import("../js/router.js").Screen} */
export async function liveMatch(matchId, left) {
  const look = async () => (await call("table.TableAdminService/InspectMatch", { matchId })).view;
  const first = await look();
  const { rules, contest } = first.table.setup;
  if (contest?.seal) {
    return h("div.page.narrow", notice("lock", t("A contest's cards stay hidden until it ends.")));
  }
  const stage = new Stage(first, emptyBoard(rules));
  const layout = new TableLayout(rules, stage.element);
  const sheet = h("div.scrolls", { tabindex: 0 });
  layout.back = () => go("");
  layout.addSection("sheet", t("Score sheet"), sheet);

  /** @param {Api.table.View} view */
  function show(view) {
    if (left.aborted) return;
    if (view.result) return redirect(`replay/${matchId}`);
    stage.show(view);
    layout.showProgress(view, t("Watching"));
    fill(sheet, scoreSheet(view));
  }
  show(first);
  repeatUntil(left, LOOK_MS, () => document.hidden || look().then(show));
  return layout.element;
}
