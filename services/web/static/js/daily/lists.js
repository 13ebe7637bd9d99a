/** The day's leaders, and the week's. */

import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { button, choice, notice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";
import { personRow } from "../ui/person.js";
import { dayInWords, daysAfter, inTenths, percent } from "./days.js";

/** @typedef {Pick<Api.lobby.DailyStanding, "playerId" | "place" | "score" | "days">} Standing */

/** @param {Standing} standing */
function standingRow({ playerId, place, score, days }) {
  const detail = days > 0 && t("{n} {n|day|days}", { n: days });
  const row = personRow(playerId, detail, h("b.change", days ? inTenths(score) : percent(score)));
  row.prepend(h("span.place", { "data-place": place }, place));
  row.classList.toggle("mine", playerId === myId());
  return row;
}

/**
 * @param {Standing[]} leaders
 * @param {Standing | undefined} own
 * @param {string} empty
 */
function list(leaders, own, empty) {
  const isListed = leaders.some(({ playerId }) => playerId === myId());
  const all = own?.place && !isListed ? [...leaders, own] : leaders;
  return all.length ? h("ol.rows", all.map(standingRow)) : notice("trophy", empty);
}

/** @param {Api.lobby.Daily} daily */
export function listsPanel({ rules: { game }, day, leaders, entry, state }) {
  const shown = h("div.stack.filtered");
  async function ofDay() {
    const own = entry && { playerId: myId(), place: entry.place, score: entry.score, days: 0 };
    const isOver = state === "STATE_CLOSED";
    return list(
      leaders,
      own,
      isOver ? t("Nobody played on this day.") : t("Nobody has finished yet."),
    );
  }
  /** @type {(within: string) => Promise<void>} */
  const showWeek = (within) =>
    loadInto(shown, async () => {
      const week = await call("lobby.DailyService/GetDailyWeek", { game, day: within });
      const [before, sunday, after] = [-7, 6, 7].map((count) => daysAfter(week.monday, count));
      const span = { from: dayInWords(week.monday), to: dayInWords(sunday) };
      return [
        h(
          "p.quiet",
          t("{from} to {to}: the sum of the scores of the days that have closed.", span),
        ),
        list(week.leaders, week.own, t("No day of this week has closed with a result.")),
        h(
          "div.actions",
          button(t("The week before"), () => showWeek(before), { class: "small" }),
          after <= day && button(t("The week after"), () => showWeek(after), { class: "small" }),
        ),
      ];
    });
  /** @type {[() => unknown, string][]} */
  const periods = [
    [() => loadInto(shown, ofDay), t("Day")],
    [() => showWeek(day), t("Week")],
  ];
  const [[first]] = periods;
  first();
  const chooser = choice(t("Leaders"), periods, first, (show) => show());
  return h("section.panel", { "aria-label": t("Leaders") }, chooser, shown);
}
