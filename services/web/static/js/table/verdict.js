/** A match's official result, as every screen shows it. */

import { drawingOf, sidesOf } from "../games/drawings.js";
import { figure, t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { nameWithMenu } from "../ui/person.js";
import { sideFaces, sideNames } from "./sides.js";

/** @typedef {Pick<Api.game.MatchResult, "places" | "outcomes" | "reason">} Result */

/** @type {Record<string, string>} */
const FATES = {
  FATE_LEFT: t("Left the match"),
  FATE_NEVER_CAME: t("Never came"),
  FATE_STALLED: t("Held up the match"),
};

/** @type {Record<string, string>} */
const REASONS = {
  END_REASON_FORFEIT: t("Decided by leaving"),
  END_REASON_EVERYONE_LEFT: t("Abandoned: nobody stayed"),
  END_REASON_NOT_JOINED: t("Called off: not everyone came"),
  END_REASON_OPERATOR: t("Stopped by an operator"),
  END_REASON_TIME_LIMIT: t("Time ran out"),
  END_REASON_CANCELLED: t("The tournament was cancelled"),
};

/** @type {Record<string, string>} */
const VOIDS = {
  VOID_REASON_UNFAIR_PLAY: t("Voided for unfair play"),
  VOID_REASON_SERVER_FAULT: t("Voided for a fault of the server"),
};

/**
 * Nothing for a seat that was played to the end.
 * @param {Api.game.SeatOutcome | undefined} outcome
 */
export function describeFate(outcome) {
  const fate = outcome && FATES[outcome.fate];
  if (!fate || outcome.deal === undefined || outcome.fate === "FATE_NEVER_CAME") return fate;
  const when = { deal: outcome.deal + 1, move: (outcome.move ?? 0) + 1 };
  return `${fate} · ${t("deal {deal}, move {move}", when)}`;
}

/**
 * Nothing for a match that was played out.
 * @param {Result} result
 */
export const describeEnding = ({ reason }) => REASONS[reason];

/**
 * Nothing for a match that its totals decided.
 * @param {Api.table.View} view
 */
export function describeUpset({ table, sheet }) {
  const last = sheet.at(-1);
  return (last && drawingOf(table.setup.rules).upset(last)) || null;
}

/** @param {Pick<Api.replay.Match, "voided" | "voidReason">} match */
export const describeVoid = ({ voided, voidReason }) =>
  voided && (VOIDS[voidReason] ?? t("Voided by an operator"));

/**
 * The sides in order, each with its total at the table. Partners of whom one left stand apart.
 * @param {Api.game.MatchSetup} setup
 * @param {Result} result
 * @param {number[]} totals
 * @param {number | undefined} viewer
 */
export function standings(setup, { places, outcomes }, totals, viewer) {
  /** @param {number} seat */
  const fateOf = (seat) => describeFate(outcomes[seat]);
  const rows = sidesOf(setup.rules)
    .flatMap((side) => (side.some(fateOf) ? side.map((seat) => [seat]) : [side]))
    .sort(([a], [b]) => places[a] - places[b] || totals[b] - totals[a])
    .map((side) => {
      const [seat] = side;
      return h(
        "li.row",
        { class: side.some((each) => each === viewer) && "mine" },
        places.length > 0 && h("span.place", { "data-place": places[seat] }, places[seat]),
        sideFaces(setup, side),
        h(
          "div.grow",
          sideNames(setup, side, nameWithMenu),
          fateOf(seat) && h("small.fate", fateOf(seat)),
        ),
        h("b.change", figure(totals[seat])),
      );
    });
  const isOverruled = places.length > 0 && outcomes.some(describeFate);
  return [
    h("ol.rows", rows),
    isOverruled && h("small", t("Whoever leaves is last, whatever the points say.")),
  ];
}
