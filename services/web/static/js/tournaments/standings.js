/** A tournament's sides: the podium, the standings, and the tables that are still playing. */

import { myId } from "../api/session.js";
import { locale, t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { avatarOf, nameWithMenu } from "../ui/person.js";

/** @import { Child } from "../ui/dom.js" */

/** @type {Partial<Record<Api.lobby.EntryState, string>>} */
const ENTRIES = {
  ENTRY_STATE_ENTERED: t("Not checked in"),
  ENTRY_STATE_ABSENT: t("Absent"),
  ENTRY_STATE_WITHDRAWN: t("Withdrawn"),
  ENTRY_STATE_REMOVED: t("Removed"),
};
/** @type {Partial<Record<Api.lobby.RoundOutcome, string>>} */
const OUTCOMES = {
  ROUND_OUTCOME_UNSPECIFIED: t("Did not play"),
  ROUND_OUTCOME_PENDING: t("No result yet"),
  ROUND_OUTCOME_BYE: t("A bye"),
  ROUND_OUTCOME_FORFEIT: t("Left the match"),
  ROUND_OUTCOME_VOID: t("Counts as a draw"),
};
/** @type {Partial<Record<Api.lobby.RoundOutcome, string>>} */
const SIGNS = {
  ROUND_OUTCOME_UNSPECIFIED: "–",
  ROUND_OUTCOME_PENDING: "…",
  ROUND_OUTCOME_FORFEIT: "×",
};

const { format: decimal } = new Intl.NumberFormat(locale, { maximumFractionDigits: 2 });
const { format: signed } = new Intl.NumberFormat(locale, {
  maximumFractionDigits: 2,
  signDisplay: "exceptZero",
});

/** @param {Api.lobby.TournamentStanding} side */
export const isOwn = ({ entrants }) => entrants.some((each) => each.playerId === myId());

/** @param {Api.lobby.TournamentStanding} side */
const faces = ({ entrants }) =>
  h(
    "div.side-faces",
    entrants.map(({ playerId }) => avatarOf({ playerId })),
  );

/**
 * @param {Child[]} items
 * @param {string} between
 */
const joined = (items, between) =>
  h("div.side-names", ...items.flatMap((item, index) => (index ? [between, item] : [item])));

/** @param {Api.lobby.TournamentStanding} side */
const names = ({ entrants }) =>
  joined(
    entrants.map(({ playerId }) => nameWithMenu({ playerId })),
    " & ",
  );

/** @param {Api.lobby.Tournament} tournament */
export function podium({ podium }) {
  const steps = podium.map((side) =>
    h(
      "li",
      { "data-place": side.place, class: isOwn(side) && "mine" },
      faces(side),
      names(side),
      h(
        "div.step",
        h("span.place", { "data-place": side.place }, side.place),
        h("small", t("{n} {n|point|points}", { n: side.points })),
      ),
    ),
  );
  return h("ol.podium", { "aria-label": t("Podium") }, steps);
}

/**
 * @param {Api.lobby.RoundScore} score
 * @param {number} index
 */
function roundCell({ outcome, points, matchId }, index) {
  const title = `${t("Round {n}", { n: index + 1 })}: ${OUTCOMES[outcome] ?? decimal(points)}`;
  const props = { title, "aria-label": title, "data-outcome": outcome };
  const sign = SIGNS[outcome] ?? decimal(points);
  return matchId && outcome !== "ROUND_OUTCOME_PENDING"
    ? h("a", { ...props, href: `#/replay/${matchId}` }, sign)
    : h("span", { ...props, role: "img" }, sign);
}

/**
 * @param {Api.lobby.TournamentStanding} side
 * @param {Api.lobby.TournamentHeading} heading
 * @param {Child} actions
 */
export function standingRow(side, { state }, actions) {
  const { place, points, opponentsPoints, margin, rounds, entrants } = side;
  const isEarly = state === "TOURNAMENT_STATE_OPEN";
  const notes = new Set(entrants.flatMap((each) => ENTRIES[each.state] ?? []));
  if (isEarly) notes.delete(String(ENTRIES.ENTRY_STATE_ENTERED));
  const tieBreaks = t("Opponents {points} · Margin {margin}", {
    points: decimal(opponentsPoints),
    margin: signed(margin).replace("-", "−"),
  });
  return h(
    "li.row",
    { class: isOwn(side) && "mine" },
    place > 0 && h("span.place", { "data-place": points > 0 ? place : 0 }, place),
    faces(side),
    h(
      "div.about",
      names(side),
      notes.size > 0 && h("small.fate", [...notes].join(" · ")),
      place > 0 && h("div.by-round", rounds.map(roundCell), h("small", tieBreaks)),
    ),
    place > 0 && h("b.points", decimal(points)),
    actions,
  );
}

/**
 * @param {Api.lobby.TournamentTable} table
 * @param {Api.lobby.TournamentHeading} heading
 */
export function tableRow({ number, matchId, seats }, { plan }) {
  const mayWatch = plan.settings.allowSpectators && !seats.some((s) => s.playerId === myId());
  return h(
    "li.row",
    h("span.place", number),
    h("div.about", joined(seats.map(nameWithMenu), ", ")),
    mayWatch && h("a.button.small", { href: `#/match/${matchId}` }, t("Watch")),
  );
}
