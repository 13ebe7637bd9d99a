/** A player's page: what waits to be decided, and all that bears on it. */

import { call } from "../js/api/calls.js";
import { profileOf } from "../js/api/people.js";
import { titleOf } from "../js/games/terms.js";
import { dateAndTime, t } from "../js/i18n.js";
import { showAgain } from "../js/router.js";
import { panel } from "../js/ui/controls.js";
import { h } from "../js/ui/dom.js";
import { failure } from "../js/ui/failure.js";
import { avatarOf, nameOf } from "../js/ui/person.js";
import { Decision } from "./decision.js";
import { flagDetails, flagTitle, readReports, reportDetails, reportTitle } from "./evidence.js";
import { matchList, usualOpponents } from "./matches.js";
import { checkbox, chip, loaded, rowsOr } from "./parts.js";
import { sanctionRow } from "./sanctions.js";

/** @import { Child } from "../js/ui/dom.js" */

/** One decision closes no more. */
const MOST_OPEN = 100;
const UNFOLDED = 5;
const ONCE = { patienceMs: 0 };

/**
 * @typedef {object} Item A report or a flag.
 * @property {number | string} id
 * @property {string} title
 * @property {() => Child} details
 * @property {boolean} closed
 * @property {Api.lobby.Decision | undefined} decision
 */

/** @type {import("../js/router.js").Screen} */
export async function playerPage(id) {
  const [dossier, talk] = await Promise.all([
    call("lobby.ModerationAdminService/GetDossier", { playerId: id }),
    readTalk(id),
  ]);
  const { profile, sanctions, formerNames } = dossier;
  const { playerId } = profile;
  profileOf(playerId).set(profile);
  const items = itemsOf(dossier, talk.reports);
  const open = items.filter((item) => !item.closed).slice(0, MOST_OPEN);
  const decision = Decision.about(dossier, open);

  const toDecide = open.map((item, index) =>
    h(
      "li.item",
      checkbox(h("b", item.title), decision.closes(item.id), (on) => decision.close(item.id, on)),
      index < UNFOLDED ? item.details() : folded(t("Show more"), item.details),
    ),
  );
  const names = formerNames.map(({ name, until }) =>
    h("li.row", h("bdi.grow", name), h("small", t("Until {when}.", { when: dateAndTime(until) }))),
  );
  const closed = items.filter((item) => item.closed).reverse();
  const records = sanctions.map((each) => sanctionRow(each));
  return h(
    "div.page.console",
    identity(dossier, talk.mute),
    h(
      "div.case",
      h(
        "div.stack",
        panel(
          t("To decide"),
          talk.failed,
          open.length > 0 && h("small", t("Your decision closes the ones that are ticked.")),
          (open.length > 0 || !talk.failed) && rowsOr(toDecide, t("Nothing is waiting.")),
        ),
        panel(t("Decision"), decision.form()),
        panel(t("Decided before"), rowsOr(closed.map(closedRow), t("None"))),
      ),
      h(
        "div.stack",
        panel(t("Sanctions"), rowsOr(records, t("None"))),
        !profile.deleted && [
          panel(t("Ratings"), loaded(ratings.bind(null, playerId))),
          panel(t("Usual opponents"), loaded(usualOpponents.bind(null, playerId))),
          panel(t("Matches"), loaded(matchList.bind(null, playerId))),
          panel(t("Former names"), rowsOr(names, t("None"))),
        ],
      ),
    ),
  );
}

/**
 * The rest of the page does without voice.
 * @param {string} playerId
 */
async function readTalk(playerId) {
  try {
    const { bans } = await call("voice.VoiceAdminService/ListChatBans", { playerId }, ONCE);
    return { reports: await readReports({ playerId, includeClosed: true }), mute: bans.at(0) };
  } catch (error) {
    return { reports: [], failed: failure(error, showAgain) };
  }
}

/**
 * @param {Api.lobby.GetDossierResponse} dossier
 * @param {Api.voice.Report[]} reports
 * @returns {Item[]}
 */
function itemsOf({ profile, flags, decisions }, reports) {
  return [
    ...flags.map((flag) => ({
      id: flag.id,
      title: flagTitle(flag),
      details: () => flagDetails(flag, profile.playerId),
      closed: flag.closed,
      decision: decisions.find((each) => each.flagIds.includes(flag.id)),
    })),
    ...reports.map((report) => {
      const decision = decisions.find((each) => each.reports.includes(report.number));
      return {
        id: report.number,
        title: reportTitle(report),
        details: () => reportDetails(report),
        closed: report.closed || Boolean(decision),
        decision,
      };
    }),
  ];
}

/**
 * @param {Api.lobby.GetDossierResponse} dossier
 * @param {Api.voice.ChatBan | undefined} mute
 */
function identity({ profile, createdAt, online, banned, bannedUntil }, mute) {
  const { playerId } = profile;
  /** @param {string | undefined} until */
  const term = (until) => (until ? t("until {when}", { when: dateAndTime(until) }) : t("for good"));
  const since = createdAt && ` · ${t("Here since {when}", { when: dateAndTime(createdAt) })}`;
  return h(
    "section.panel.identity",
    avatarOf({ playerId }),
    h(
      "div.stack.grow",
      h("h1", nameOf({ playerId })),
      h("small", h("code", playerId), since),
      h(
        "div.chips",
        online && chip(t("Online"), "good"),
        banned && chip(t("Banned {term}", { term: term(bannedUntil) }), "bad"),
        mute && chip(t("Muted {term}", { term: term(mute.until) }), "bad"),
      ),
    ),
  );
}

/**
 * Its content is made only once it is opened, since that takes calls.
 * @param {Child} summary
 * @param {() => Child} content
 */
function folded(summary, content) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(h("div.item", content())), {
    once: true,
  });
  return details;
}

/** @param {Item} item */
function closedRow({ title, details, decision }) {
  const outcome = decision && (decision.upheld ? t("Upheld") : t("Dismissed"));
  const who = decision?.moderator ?? t("an operator");
  return h("li", folded([title, outcome, who].filter(Boolean).join(" · "), details));
}

/** @param {string} playerId */
async function ratings(playerId) {
  const { career } = await call("ranking.RankingService/GetCareer", { playerId });
  const rows = career.ratings.map(({ ladder, rating, provisional, rank, matches, wins }) => {
    const table = t("{n} {n|player|players}", { n: ladder.seats });
    const record = t("Won {n} of {count}", { n: wins, count: matches });
    return h(
      "li.row",
      h("div.grow", h("span", `${titleOf(ladder)} · ${table}`), h("small", record)),
      h("b", rating, provisional && "?", rank > 0 && h("small", ` #${rank}`)),
    );
  });
  return rowsOr(rows, t("None"));
}
