import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { gameChoices, termsOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { readdress } from "../router.js";
import { badgeName, inPairs } from "../seasons/badges.js";
import { pastSeasons, seasonBar } from "../seasons/browsing.js";
import { rankNeeds } from "../ui/career.js";
import { choice, notice, pagedList } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";
import { personRow } from "../ui/person.js";

/** @type {[Api.ranking.Period, string][]} */
const PERIODS = [
  ["PERIOD_ALL_TIME", t("All time")],
  ["PERIOD_SEASON", t("Season")],
  ["PERIOD_WEEK", t("Week")],
];
/** @type {[Api.ranking.View, string][]} */
const VIEWS = [
  ["VIEW_TOP", t("Top")],
  ["VIEW_AROUND_ME", t("Around me")],
  ["VIEW_FRIENDS", t("Friends")],
];

/**
 * The filters are in the address, so that Back and a reload keep them.
 * @type {import("../router.js").Screen}
 */
export async function rankings(address, left) {
  const games = gameChoices();
  const words = address.split("-");
  /** @type {<T>(options: [T, string][]) => T} */
  const named = (options) => (options.find(([each]) => words.includes(`${each}`)) ?? options[0])[0];
  const wish = {
    game: named(games),
    seats: Number(words[1]),
    period: named(PERIODS),
    view: named(VIEWS),
    season: address.match(/[1-9]\d{3}-Q[1-4]/)?.[0] ?? "",
  };
  const list = h("section.panel.ladder.filtered");
  const seats = h("div");
  const others = h("div");
  let latest = 0;

  /** @param {Partial<typeof wish>} change */
  async function show(change) {
    const { game, period, view } = Object.assign(wish, change);
    const sizes = termsOf(wish).ratedSeats;
    const ladder = { game, seats: sizes.includes(wish.seats) ? wish.seats : Math.max(...sizes) };
    seats.hidden = sizes.length < 2;
    if (!change.seats)
      fill(
        seats,
        sizeChoice(ladder, (seats) => show({ seats })),
      );
    const season = period === "PERIOD_SEASON" ? wish.season : "";
    const filters = [game, ladder.seats, period, view, season].filter(Boolean);
    if (Object.keys(change).length) readdress(`rankings/${filters.join("-")}`);
    const asked = ++latest;
    await loadInto(list, async () => {
      const [{ first, rows }, seasons] = await Promise.all([
        entries({ ladder, period, view, season }),
        period === "PERIOD_SEASON" && call("ranking.RankingService/ListSeasons", { ladder }),
      ]).finally(() => asked === latest && fill(others));
      if (!seasons) return rows;
      if (asked === latest) fill(others, pastSeasons(seasons.past, first.season, showSeason));
      return [seasonBar(first, seasons.past, showSeason), rows];
    });
    if (asked !== latest || left.aborted) return;
    // The control that was pressed has been replaced.
    if (change.season !== undefined) list.querySelector("h2")?.focus();
    if (view !== "VIEW_AROUND_ME") return;
    requestAnimationFrame(() => list.querySelector(".mine")?.scrollIntoView({ block: "center" }));
  }

  /** @param {string} season */
  function showSeason(season) {
    return show({ season });
  }

  await show({});
  const filters = h(
    "div.filters",
    choice(t("Game"), games, wish.game, (game) => show({ game })),
    seats,
    choice(t("Period"), PERIODS, wish.period, (period) => show({ period })),
    choice(t("Show"), VIEWS, wish.view, (view) => show({ view })),
  );
  const footnote = h(
    "small.footnote",
    t(
      "A rank takes ten matches against five or more established players: those who began three days ago and have played out eight ranked matches against five people. Until then a rating has a question mark.",
    ),
  );
  return h("div.page.narrow", h("h1", t("Rankings")), filters, list, footnote, others);
}

/** @typedef {Api.Draft<Api.ranking.GetLeaderboardRequest>} Request */

/**
 * A list, with its first page for what that says of the whole.
 * @param {Request} request
 */
async function entries(request) {
  /** @param {string} pageToken */
  const ask = (pageToken) =>
    call("ranking.RankingService/GetLeaderboard", { ...request, pageToken });
  const first = await ask("");
  const rows = await pagedList(
    async (pageToken) => {
      const page = pageToken ? await ask(pageToken) : first;
      return { ...page, rows: page.entries.map(entryRow) };
    },
    { empty: notice("trophy", whyEmpty(request, first)), more: t("Show more") },
  );
  return { first, rows };
}

/**
 * @param {Request} request
 * @param {Api.ranking.GetLeaderboardResponse} page
 */
function whyEmpty({ view }, { closed, totalPlayers }) {
  if (view === "VIEW_AROUND_ME") {
    return closed
      ? t("You were not on this list.")
      : t("You are not on this list yet. Play a ranked match!");
  }
  if (totalPlayers) return t("Neither you nor your friends are on this list.");
  return closed
    ? t("Nobody was on this list.")
    : t("Nobody is on this list yet. Play a ranked match!");
}

/**
 * @param {Api.ranking.Ladder} ladder
 * @param {(seats: number) => void} choose
 */
function sizeChoice({ game, seats }, choose) {
  const sizes = termsOf({ game }).ratedSeats.map((size) => {
    const label = inPairs({ game, seats: size }) ? t("2 against 2") : size;
    return /** @type {const} */ ([size, label]);
  });
  return choice(t("Players"), sizes, seats, choose);
}

/** @param {Api.ranking.LeaderboardEntry} entry */
function entryRow({ rank, playerId, rating, provisional, matches, wins, needs, badge }) {
  const mine = playerId === myId();
  const row = personRow(
    playerId,
    t("Matches: {matches} · Wins: {wins}", { matches, wins }),
    h("b.change", rating, provisional && h("span.provisional", "?")),
  );
  const place = rank ? { "data-place": rank } : { role: "img", "aria-label": t("No rank") };
  row.prepend(h("span.place", place, rank || "–"));
  if (needs && (mine || needs.recentMatch)) {
    row.append(h("small.remark", rankNeeds(needs)));
  }
  if (mine && rank && badge !== "BADGE_UNSPECIFIED") {
    row.querySelector(".grow")?.append(h("small", badgeName(badge)));
  }
  row.classList.toggle("mine", mine);
  return row;
}
