/** Choosing matches to void, and what that would do to people's ratings. */

import { completes } from "../js/account/asking.js";
import { call } from "../js/api/calls.js";
import { titleOf } from "../js/games/terms.js";
import { dateAndTime, t } from "../js/i18n.js";
import { ratingChange } from "../js/ui/career.js";
import { button } from "../js/ui/controls.js";
import { fill, h } from "../js/ui/dom.js";
import { nameOf } from "../js/ui/person.js";
import { MODES } from "../js/ui/words.js";
import { checkbox, listed, loaded, rowsOr } from "./parts.js";

const MOST_MATCHES = 500;
const OPPONENTS_OFFERED = 4;

/**
 * @param {string} playerId
 * @param {string[]} before What stays chosen if the dialog is closed.
 * @param {string[]} inEvidence
 */
export async function chooseMatches(playerId, before, inEvidence) {
  const chosen = new Set(before);
  const isDone = await completes(t("Void matches"), (done) =>
    loaded(async () => {
      const { matches } = await call("ranking.RankingAdminService/InspectVoiding", { playerId });
      const offered = matches.filter(
        (each) => each.rated || each.playerIds.length > 1 || inEvidence.includes(each.matchId),
      );
      const latest = offered.reverse().slice(0, MOST_MATCHES);
      return [
        picker(latest, chosen, playerId, inEvidence),
        button(t("Done"), done, { class: "primary" }),
      ];
    }),
  );
  return isDone ? [...chosen] : before;
}

/**
 * @param {Api.ranking.ChosenMatch[]} matches
 * @param {Set<string>} chosen
 * @param {string} playerId
 * @param {string[]} inEvidence
 */
function picker(matches, chosen, playerId, inEvidence) {
  /** @param {Api.ranking.ChosenMatch} match */
  const othersIn = (match) => match.playerIds.filter((id) => id !== playerId);
  const list = h("div.picker");
  function draw() {
    const rows = matches.map((match) => {
      const { matchId, ladder, rated, endedAt } = match;
      const names = othersIn(match).map((id) => nameOf({ playerId: id }));
      const facts = listed([titleOf(ladder), rated && MODES.MODE_MATCHMADE, dateAndTime(endedAt)]);
      const label = [listed(names, ", "), h("small", facts)];
      /** @param {boolean} on */
      const change = (on) => (on ? chosen.add(matchId) : chosen.delete(matchId));
      return h("li", checkbox(label, chosen.has(matchId), change));
    });
    fill(list, rowsOr(rows, t("None")));
  }
  /** @type {(label: import("../js/ui/dom.js").Child, fits: (match: Api.ranking.ChosenMatch) => boolean) => HTMLElement} */
  const shortcut = (label, fits) => {
    function choose() {
      chosen.clear();
      for (const match of matches.filter(fits)) chosen.add(match.matchId);
      draw();
    }
    return button(label, choose, { class: "small" });
  };
  const usual = [...Map.groupBy(matches.flatMap(othersIn), (id) => id)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, OPPONENTS_OFFERED);
  draw();
  return [
    h(
      "div.actions.start",
      inEvidence.length > 0 && shortcut(t("In evidence"), (m) => inEvidence.includes(m.matchId)),
      shortcut(t("All ranked"), (match) => match.rated),
      usual.map(([id]) => shortcut(nameOf({ playerId: id }), (m) => m.playerIds.includes(id))),
      shortcut(t("None"), () => false),
    ),
    list,
  ];
}

/**
 * @param {string} playerId
 * @param {string[]} matchIds
 */
export function effectsOfVoiding(playerId, matchIds) {
  return loaded(async () => {
    const request = { playerId, matchIds };
    const { ratings } = await call("ranking.RankingAdminService/InspectVoiding", request);
    const rows = ratings.map(({ playerId, before, after }) =>
      h(
        "li.row",
        h("div.grow", nameOf({ playerId }), h("small", titleOf(before.ladder))),
        after ? ratingChange({ before: before.rating, after: after.rating }) : t("Starts afresh"),
      ),
    );
    return h("div.picker", { tabindex: 0 }, rowsOr(rows, t("No rating moves.")));
  });
}
