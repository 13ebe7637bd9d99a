import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { locale, t } from "../i18n.js";
import { accountPanel, chooseAvatar, rename } from "../lobby/account.js";
import { playerActions } from "../lobby/player-actions.js";
import { achievementBadge, levelMeter } from "../ui/career.js";
import { button, iconButton, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameOf } from "../ui/person.js";
import { GAMES, isDeberc } from "../ui/words.js";

/** @type {import("../router.js").Screen} */
export async function profile(id, left) {
  const playerId = id || myId();
  const [ranking, own] = await Promise.all([
    call("ranking.RankingService/GetCareer", { playerId }).catch(ignoring("SERVICE_OFF")),
    playerId === myId() && call("lobby.AccountService/GetAccount"),
  ]);
  const career = ranking?.career;
  const earnedFirst = career?.achievements.toSorted(
    (a, b) => Number(!a.earnedAt) - Number(!b.earnedAt),
  );
  return h(
    "div.page",
    heading(playerId, own ? own.account.profile : undefined, career?.level),
    !own &&
      h(
        "div.actions",
        h("a.button", { href: `#/history/${playerId}` }, t("History")),
        playerActions(playerId, "", left),
      ),
    career &&
      h(
        "div.columns",
        career.statistics.map((figures) => gamePanel(figures, career.ratings)),
      ),
    earnedFirst && panel(t("Achievements"), h("ul.badges", earnedFirst.map(achievementBadge))),
    own && accountPanel(own.account),
  );
}

/**
 * @param {string} playerId
 * @param {Api.lobby.Profile | undefined} own
 * @param {Api.ranking.Level | undefined} level
 */
function heading(playerId, own, level) {
  const face = avatarOf({ playerId });
  const props = { class: "face", "aria-label": t("Choose an avatar") };
  return h(
    "section.panel.identity",
    own ? button([face, icon("pencil")], () => chooseAvatar(own.avatar), props) : face,
    h(
      "div.grow.stack",
      h(
        "header",
        h("h1", nameOf({ playerId })),
        own && iconButton("pencil", t("Change name"), () => rename(own.name)),
      ),
      level && levelMeter(level, t("{n} / {next} XP", { n: level.experience, next: level.nextAt })),
    ),
  );
}

/**
 * @param {Api.ranking.Statistics} figures
 * @param {Api.ranking.Rating[]} ratings
 */
function gamePanel(figures, ratings) {
  const accuracy = figures.bidAccuracy.toLocaleString(locale, { style: "percent" });
  const particular = isDeberc(figures)
    ? [
        [t("Bides"), figures.bides],
        [t("Bellas"), figures.bellas],
      ]
    : [
        [t("Exact bids"), accuracy],
        [t("Tricks"), figures.tricks],
      ];
  const numbers = [[t("Matches"), figures.matches], [t("Wins"), figures.wins], ...particular];
  const ladders = ratings
    .filter(({ ladder }) => ladder.game === figures.game)
    .map(({ ladder, rating, provisional, rank }) =>
      h(
        "p.gain",
        `${t("Rating")} · ${t("{n} players", { n: ladder.seats })}`,
        h("b", rating, provisional && "?", rank > 0 && h("small", ` #${rank}`)),
      ),
    );
  return h(
    "section.game",
    { "data-game": figures.game },
    h("h2", GAMES[figures.game]),
    h(
      "dl.figures",
      numbers.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
    ),
    ladders.length ? ladders : h("p.quiet", t("No ranked matches yet.")),
  );
}
