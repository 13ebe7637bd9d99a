import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { hasPartners } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { locale, t } from "../i18n.js";
import { panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { describeKind, tournamentName } from "./headings.js";
import "./styles.js";

/** @param {Api.lobby.Trophy} trophy */
function trophyBadge({ place, sides, tournament }) {
  const { plan, code, nextAt } = tournament;
  const field = hasPartners(plan.rules)
    ? t("Place {place} of {n} {n|pair|pairs}", { place, n: sides })
    : t("Place {place} of {n} {n|player|players}", { place, n: sides });
  const day = new Date(nextAt).toLocaleDateString(locale, { dateStyle: "medium" });
  const content = [
    h("span.medal.place", { "data-place": place }, icon("trophy")),
    h(
      "div.grow",
      h("b", h("bdi", tournamentName(tournament))),
      h("small", `${field} · ${describeKind(tournament)}`),
      h("small", `${titleOf(plan.rules)} · ${day}`),
    ),
  ];
  return h(
    "li",
    code ? h("a.badge", { href: `#/tournament/${code}` }, content) : h("div.badge", content),
  );
}

/**
 * Fills itself in, and stays hidden if there is nothing to show.
 * @param {string} playerId
 */
export function trophySection(playerId) {
  const list = h("ul.badges.trophies");
  const section = panel(t("Trophies"), list);
  section.hidden = true;
  call("lobby.TournamentService/ListTrophies", { playerId }).then(({ trophies }) => {
    list.append(...trophies.map(trophyBadge));
    section.hidden = !trophies.length;
  }, ignoring());
  return section;
}
