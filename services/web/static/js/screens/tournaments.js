import { isOver } from "../../sdk/waiting.js";
import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { tournamentRow } from "../tournaments/headings.js";
import { planTournament } from "../tournaments/planning.js";
import "../tournaments/styles.js";
import { button, codeForm, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @type {import("../router.js").Screen} */
export async function tournaments() {
  const { own, open, finished } = await call("lobby.TournamentService/ListTournaments");
  /** @type {(title: string, headings: Api.lobby.TournamentHeading[]) => HTMLElement | false} */
  const section = (title, headings) =>
    headings.length > 0 && panel(title, h("ul.rows", headings.map(tournamentRow)));
  const past = [...own.filter(isOver), ...finished];
  past.sort((a, b) => Date.parse(b.nextAt) - Date.parse(a.nextAt));

  const nothingOpen = t("No public tournament is planned just now.");
  return h(
    "div.page.narrow",
    h("h1", t("Tournaments")),
    h("p.quiet", t("Several rounds, each against people who are doing as well as you.")),
    button([icon("plus"), t("New tournament")], planTournament, { class: "primary" }),
    section(
      t("Yours"),
      own.filter((each) => !isOver(each)),
    ),
    panel(
      t("Open to all"),
      h("ul.rows", { "data-empty": nothingOpen }, open.map(tournamentRow)),
      codeForm(t("Tournament code"), t("Find"), (code) => go(`tournament/${code}`)),
    ),
    section(t("Past tournaments"), past),
  );
}
