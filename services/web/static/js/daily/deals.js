/** A day deal by deal: the entrant's score, and once it is closed the expert and the field. */

import { signed, t } from "../i18n.js";
import { meter, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @param {Api.lobby.DailyOutcome} outcome */
function inWords({ points, tricks, bid, declared }) {
  const how = [
    bid !== undefined && t("bid {n}", { n: bid }),
    declared && t("chose trumps"),
    t("{n} {n|trick|tricks}", { n: tricks }),
  ];
  return [h("b", signed(points)), ` (${how.filter(Boolean).join(", ")})`];
}

/** @param {Api.lobby.DailyOutcome[]} others Best first. */
function fieldOf(others) {
  const counts = new Map();
  for (const { points, entrants } of others)
    counts.set(points, (counts.get(points) ?? 0) + entrants);
  const items = [...counts].map(([points, n]) => `${signed(points)}${n > 1 ? `\u00a0×${n}` : ""}`);
  return items.join(", ");
}

/**
 * @param {Api.lobby.Daily} daily
 * @param {Api.lobby.DailyDeal} deal
 */
function dealRow({ state, deals, matches }, { number, matchId, score, own, expert, others }) {
  const title = t("Deal {n}", { n: number });
  const isOpen = state === "STATE_CLOSED" && own;
  const content = [
    h("span.place", number),
    h(
      "div.grow",
      h("span", own ? [`${t("You")}: `, inWords(own)] : t("Not played")),
      expert && h("small", `${t("The expert")}: `, inWords(expert)),
      others.length > 0 && h("small", `${t("The others")}: ${fieldOf(others)}`),
    ),
    h("span.deal-score", h("b", `${Math.round(score)}%`), meter(title, score, 100)),
    isOpen && icon("next"),
  ];
  const href = `#/replay/${matchId}/0/d${((number - 1) % (deals / matches)) + 1}`;
  return h("li", isOpen ? h("a.row", { href }, content) : h("div.row", content));
}

/** @param {Api.lobby.Daily} daily */
export function dealsPanel(daily) {
  const note =
    daily.state === "STATE_CLOSED"
      ? t("Open a deal for its replay and the review of your play.")
      : t("When the day closes, you will see what the expert and the others did, and the review.");
  const rows = daily.entry.deals.map((deal) => dealRow(daily, deal));
  const points = daily.byLead && t("The points are yours less your opponent's.");
  return panel(t("Deal by deal"), h("p.quiet", note, " ", points), h("ol.rows.daily-deals", rows));
}
