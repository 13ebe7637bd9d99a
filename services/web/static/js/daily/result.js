/** An entrant's score, place and streak, and the text to share. */

import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { copy } from "../ui/sharing.js";
import { dailyPath, dayInWords, percent, placeOf, streakOf } from "./days.js";

/** @param {Api.lobby.Daily} daily */
const placeLabel = ({ state }) => (state === "STATE_CLOSED" ? t("Final place") : t("Place so far"));

/** @param {Api.lobby.Daily} daily */
export function figures(daily) {
  const { entry, field, streak } = daily;
  if (!entry.place) return h("p.quiet", t("You played no deal to its end, so you have no place."));
  const items = [
    [t("Your score"), percent(entry.score)],
    [placeLabel(daily), placeOf(entry.place, field)],
    [t("Days in a row"), streak],
  ];
  const item = (/** @type {(string | number)[]} */ [label, value]) =>
    h("div", h("dt", label), h("dd", value));
  return h("dl.figures.daily-figures", items.map(item));
}

/** @param {Api.lobby.Daily} daily */
function textToShare(daily) {
  const { rules, day, entry, field, streak } = daily;
  const place = `${placeLabel(daily)}: ${placeOf(entry.place, field)}`;
  return [
    ["trickhall", t("Daily contest"), titleOf(rules), dayInWords(day)].join(" · "),
    [percent(entry.score), place, streak > 1 && streakOf(streak)].filter(Boolean).join(" · "),
    entry.marks,
    new URL(`#/${dailyPath(rules.game)}`, location.href).href,
  ].join("\n");
}

/** @param {Api.lobby.Daily} daily */
export function sharing(daily) {
  const text = textToShare(daily);
  const shown = h("p.share-text", text);
  const take = () => copy(text, shown, t("Copied. It gives no card away."));
  return [shown, button([icon("copy"), t("Copy to share")], take)];
}
