import { isOver } from "../../sdk/waiting.js";
import { agrees } from "../account/asking.js";
import { call, follow } from "../api/calls.js";
import { myId } from "../api/session.js";
import { describeTable, houseRuleChips } from "../games/describing.js";
import { hasPartners } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { currentRoute, readdress, showAgain } from "../router.js";
import { describeKind, tournamentName } from "../tournaments/headings.js";
import { describeSeconds } from "../tournaments/planning.js";
import { isOwn, podium, standingRow, tableRow } from "../tournaments/standings.js";
import { Countdown, isIn, statusCard, takesEntries } from "../tournaments/status.js";
import "../tournaments/styles.js";
import { button, iconButton, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, redraw } from "../ui/dom.js";
import { failure } from "../ui/failure.js";
import { nameText, nameWithMenu, personRow } from "../ui/person.js";
import { linkToShare } from "../ui/sharing.js";
import { betweenPresses } from "../ui/slips.js";

const PAGE = 50;

/** @type {import("../router.js").Screen} */
export async function tournament(id, left) {
  const first = await call("lobby.TournamentService/GetTournament", { tournament: typed(id) });
  const { heading } = first.tournament;
  const { code } = heading;
  if (!left.aborted && currentRoute().id !== code) readdress(`tournament/${code}`);

  const countdown = new Countdown(left);
  const status = h("p", { role: "status" });
  const card = h("section.game.tournament-status", { "data-game": heading.plan.rules.game });
  const [title, lists, tools] = [h("div.stack"), h("div.stack"), h("div.actions")];
  const link = h("div", linkToShare(`tournament/${code}`, t("Link to the tournament")));
  let offset = 0;
  let watching = new AbortController();

  /** @param {Api.lobby.Tournament} news */
  function draw(news) {
    redraw(title, introduction(news.heading));
    redraw(card, news.podium.length > 0 && podium(news), statusCard(news, countdown, status));
    redraw(lists, partnerPanel(news), standingsPanel(news, offset, watch), tablesPanel(news));
    redraw(tools, organisersTools(news.heading));
    link.hidden = !takesEntries(news.heading);
  }
  /** @param {number} from */
  function watch(from) {
    offset = from;
    watching.abort();
    watching = new AbortController();
    const until = AbortSignal.any([left, watching.signal]);
    follow(
      "lobby.TournamentService/WatchTournament",
      {
        open: (stream) => stream.send({ tournament: code, offset }),
        // Building the new card already takes the countdown out of the old one.
        receive: ({ tournament: news }) => news && betweenPresses(() => draw(news)),
      },
      until,
    ).catch((refusal) => until.aborted || fill(lists, failure(refusal, showAgain)));
  }
  draw(first.tournament);
  watch(0);
  return h("div.page.narrow.tournament", title, card, link, lists, tools, scoring(heading));
}

/** @param {string} id From the address, where it may have been cut short. */
function typed(id) {
  try {
    return decodeURIComponent(id);
  } catch {
    return id;
  }
}

/** @param {Api.lobby.TournamentHeading} heading */
function introduction(heading) {
  const { plan, organiserId } = heading;
  /** @param {string} duration */
  const time = (duration) => describeSeconds(Number.parseFloat(duration));
  const facts = [
    describeKind(heading),
    t("{n} {n|round|rounds}", { n: plan.rounds }),
    t("{time} a round", { time: time(plan.roundLimit) }),
    t("{time} a move", { time: time(plan.settings.turnClock) }),
    plan.duplicate && t("Duplicate"),
  ];
  return [
    h("h1", h("bdi", tournamentName(heading))),
    h(
      "p.quiet",
      `${titleOf(plan.rules)} · ${describeTable(plan.rules)}`,
      organiserId && [` · ${t("Organiser")}: `, nameWithMenu({ playerId: organiserId })],
    ),
    h(
      "ul.chips",
      facts.map((fact) => fact && h("li.chip", fact)),
    ),
    houseRuleChips(plan.rules),
  ];
}

/** @param {Api.lobby.Tournament} news */
const mayChoosePartner = (news) =>
  hasPartners(news.heading.plan.rules) && takesEntries(news.heading) && !news.own?.place;

/**
 * @param {Api.lobby.Tournament} news
 * @param {string} partnerId
 */
const askFor = ({ heading }, partnerId) =>
  call("lobby.TournamentService/EnterTournament", { tournament: heading.code, partnerId });

/** @param {Api.lobby.Tournament} news */
function partnerPanel(news) {
  const { partnerId, askedBy, own } = news;
  if (!mayChoosePartner(news) || !(isIn(news) || askedBy.length)) return false;
  const isPaired = own?.entrants.length === 2;
  const part = button(t("Cancel"), () => askFor(news, ""), { class: "small" });
  const askers = askedBy
    .filter((playerId) => playerId !== partnerId)
    .map((playerId) =>
      personRow(
        playerId,
        t("Asks you to be their partner"),
        button(t("Accept"), () => askFor(news, playerId), { class: "small primary" }),
      ),
    );
  const chosen = isPaired ? t("Your partner in every round") : t("Has yet to accept");
  return panel(
    t("Partner"),
    !isPaired && h("p.quiet", t("Ask someone on the list, or you will be given a partner.")),
    Boolean(partnerId || askers.length) &&
      h("ul.rows", partnerId && personRow(partnerId, chosen, part), askers),
  );
}

/**
 * @param {Api.lobby.Tournament} news
 * @param {number} offset
 * @param {(offset: number) => void} turnTo
 */
function standingsPanel(news, offset, turnTo) {
  const { heading, standings, sides, own } = news;
  /** @param {Api.lobby.TournamentStanding} side */
  function row(side) {
    const present = side.entrants.filter((e) => e.playerId && e.state !== "ENTRY_STATE_REMOVED");
    const isFree = !side.place && side.entrants.length === 1 && present.length > 0 && !isOwn(side);
    const mayAsk = isFree && isIn(news) && mayChoosePartner(news) && !news.partnerId;
    const others = present.filter((each) => each.playerId !== myId());
    const mayRemove = heading.organiserId === myId() && !isOver(heading) && others.length > 0;
    return standingRow(side, heading, [
      mayAsk && button(t("Pair up"), () => askFor(news, present[0].playerId), { class: "small" }),
      mayRemove && iconButton("close", t("Remove"), () => offerToRemove(heading, others), "small"),
    ]);
  }
  const shown = standings.map((side) => (own && isOwn(side) ? own : side));
  if (own && !shown.includes(own)) shown.push(own);
  const small = { class: "small" };
  return panel(
    heading.round ? t("Standings") : t("Entrants: {n}", { n: heading.entrants }),
    h("ol.rows.standings", { "data-empty": t("Nobody has entered yet.") }, shown.map(row)),
    (sides > PAGE || offset > 0) &&
      h(
        "div.actions",
        offset > 0 && button(t("Higher places"), () => turnTo(offset - PAGE), small),
        offset + PAGE < sides && button(t("Lower places"), () => turnTo(offset + PAGE), small),
      ),
  );
}

/** @param {Api.lobby.Tournament} news */
function tablesPanel({ heading, tables, tablesPlaying }) {
  if (!tablesPlaying) return false;
  return panel(
    t("Tables still playing: {n}", { n: tablesPlaying }),
    heading.plan.duplicate && h("p.quiet", t("The results come when the last table ends.")),
    h(
      "ul.rows.standings",
      tables.map((table) => tableRow(table, heading)),
    ),
  );
}

/**
 * @param {Api.lobby.TournamentHeading} heading
 * @param {Api.lobby.Entrant[]} entrants
 */
function offerToRemove({ code }, entrants) {
  /** @param {Api.lobby.Entrant} entrant */
  function removing({ playerId }) {
    async function remove() {
      await call("lobby.TournamentService/RemoveEntrant", { tournament: code, playerId });
      dialog.close();
    }
    const label = t("Remove {name}", { name: nameText({ playerId }) });
    return button(label, remove, { class: "danger" });
  }
  const dialog = openDialog(
    t("Remove a player?"),
    h("p", t("They leave their match and the standings, and cannot enter again.")),
    h(
      "div.actions",
      button(t("Cancel"), () => dialog.close()),
      entrants.map(removing),
    ),
  );
}

/** @param {Api.lobby.TournamentHeading} heading */
function organisersTools(heading) {
  if (heading.organiserId !== myId() || isOver(heading)) return [];
  const request = { tournament: heading.code };
  async function start() {
    const cost = t("Those who have not checked in miss the first round.");
    if (!(await agrees(t("Start now"), [cost], t("Start now")))) return;
    await call("lobby.TournamentService/StartTournament", request);
  }
  async function cancel() {
    const [title, cost] = [t("Cancel the tournament"), t("Its matches stop, and nobody wins.")];
    if (!(await agrees(title, [cost], title, "danger"))) return;
    await call("lobby.TournamentService/CancelTournament", request);
  }
  return [
    heading.state === "TOURNAMENT_STATE_CHECK_IN" && button(t("Start now"), start),
    button(t("Cancel the tournament"), cancel, { class: "danger" }),
  ];
}

/** @param {Api.lobby.TournamentHeading} heading */
function scoring({ plan }) {
  const lines = [
    plan.duplicate
      ? t(
          "Every table gets the same cards. In each deal you are compared with those who held your cards, and a round is worth up to 100 points. A bye is worth 60.",
        )
      : t(
          "You get a point for each player or pair that you beat at your table, and half for a tie. A bye is worth half a point more than the average.",
        ),
    t(
      "Ties are broken by the points of your opponents, and then by your margin: how far your totals were ahead of theirs.",
    ),
    t(
      "When a round's time runs out, the finished deals decide. Leaving a match scores nothing. Ratings do not change.",
    ),
  ];
  return h(
    "details.panel",
    h("summary", t("How it is scored")),
    lines.map((line) => h("p", line)),
  );
}
