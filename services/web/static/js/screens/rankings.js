import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { hasPartners } from "../games/drawings.js";
import { gameChoices, termsOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { readdress } from "../router.js";
import { rankNeeds } from "../ui/career.js";
import { button, choice, notice, pagedList } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { personRow } from "../ui/person.js";
import { explain } from "../ui/refusals.js";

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
  };
  const list = h("section.panel.ladder");
  const seats = h("div");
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
    const isChange = Object.keys(change).length > 0;
    if (isChange) readdress(`rankings/${[game, ladder.seats, period, view].join("-")}`);
    const asked = ++latest;
    list.ariaBusy = "true";
    const content = await entries({ ladder, period, view }).catch((refusal) => {
      ignoring()(refusal);
      const again = button(t("Try again"), () => show({}));
      return notice("alert", explain(refusal), again);
    });
    if (asked !== latest || left.aborted) return;
    list.ariaBusy = null;
    fill(list, content);
    if (view !== "VIEW_AROUND_ME") return;
    requestAnimationFrame(() => list.querySelector(".mine")?.scrollIntoView({ block: "center" }));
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
  return h("div.page.narrow", h("h1", t("Rankings")), filters, list, footnote);
}

/** @param {Api.Draft<Api.ranking.GetLeaderboardRequest>} request */
function entries(request) {
  const empty =
    request.view === "VIEW_AROUND_ME"
      ? t("You are not on this list yet. Play a ranked match!")
      : t("Nobody is on this list yet. Play a ranked match!");
  return pagedList(
    async (pageToken) => {
      const page = await call("ranking.RankingService/GetLeaderboard", { ...request, pageToken });
      return { ...page, rows: page.entries.map(entryRow) };
    },
    { empty: notice("trophy", empty), more: t("Show more") },
  );
}

/**
 * @param {Api.ranking.Ladder} ladder
 * @param {(seats: number) => void} choose
 */
function sizeChoice({ game, seats }, choose) {
  const sizes = termsOf({ game }).ratedSeats.map((size) => {
    const inPairs = hasPartners(/** @type {Api.game.Rules} */ ({ game, seats: size }));
    return /** @type {const} */ ([size, inPairs ? t("2 against 2") : size]);
  });
  return choice(t("Players"), sizes, seats, choose);
}

/** @param {Api.ranking.LeaderboardEntry} entry */
function entryRow({ rank, playerId, rating, provisional, matches, wins, needs }) {
  const mine = playerId === myId();
  const row = personRow(
    playerId,
    t("Matches: {matches} · Wins: {wins}", { matches, wins }),
    h("b.change", rating, provisional && h("span.provisional", "?")),
  );
  const place = rank ? { "data-place": rank } : { role: "img", "aria-label": t("No rank") };
  row.prepend(h("span.place", place, rank || "–"));
  if (needs && (mine || needs.recentMatch)) {
    row.querySelector(".grow")?.append(h("small", rankNeeds(needs)));
  }
  row.classList.toggle("mine", mine);
  return row;
}
