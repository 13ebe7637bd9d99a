import { guestNote, openKeeping } from "../account/keeping.js";
import { chooseAvatar, rename } from "../account/looks.js";
import { account, isGuest } from "../api/account.js";
import { call } from "../api/calls.js";
import { profileOf } from "../api/people.js";
import { myId } from "../api/session.js";
import { ignoring } from "../api/transport.js";
import { progressPanel } from "../coach/progress.js";
import { drawingOf } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { playerActions } from "../lobby/player-actions.js";
import { badgePanel } from "../seasons/badges.js";
import { trophySection } from "../tournaments/trophies.js";
import { achievementBadge, ladderRating, levelMeter } from "../ui/career.js";
import { button, iconButton, panel } from "../ui/controls.js";
import { fill, h, redraw } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameOf, nameText } from "../ui/person.js";

/** @type {import("../router.js").Screen} */
export function profile(id, left) {
  const playerId = id || myId();
  const own = playerId === myId();
  const level = h("div");
  const achieved = h("div.stack");
  // The rest of the page does not wait, so that it is there while ranking is down.
  loadInto(achieved, async () => {
    const asking = call("ranking.RankingService/GetCareer", { playerId });
    const answer = await asking.catch(ignoring("SERVICE_OFF"));
    return answer && careerPanels(answer.career, level, own);
  });
  return h(
    "div.page",
    own ? ownHeading(level, left) : heading(avatarOf({ playerId }), nameOf({ playerId }), level),
    own ? accountLinks(left) : visitorActions(playerId, left),
    trophySection(playerId),
    own && progressPanel(left),
    achieved,
  );
}

/**
 * @param {Api.ranking.Career} career
 * @param {HTMLElement} meter
 * @param {boolean} own
 */
function careerPanels({ level, statistics, ratings, achievements, seasons }, meter, own) {
  fill(meter, levelMeter(level, t("{n} / {next} XP", { n: level.experience, next: level.nextAt })));
  const earnedFirst = achievements.toSorted((a, b) => Number(!a.earnedAt) - Number(!b.earnedAt));
  const games = statistics.map((figures) => gamePanel(figures, ratings));
  return [
    h("div.columns", games),
    badgePanel(seasons, own),
    panel(t("Achievements"), h("ul.badges", earnedFirst.map(achievementBadge))),
  ];
}

/** @type {(face: Node, name: Node, level: Node, edit?: Node) => HTMLElement} */
const heading = (face, name, level, edit) =>
  h("section.panel.identity", face, h("div.grow.stack", h("header", h("h1", name), edit), level));

/**
 * @param {HTMLElement} level
 * @param {AbortSignal} left
 */
function ownHeading(level, left) {
  const me = { playerId: myId() };
  const face = button("", chooseAvatar, { class: "face", "aria-label": t("Choose an avatar") });
  const name = h("bdi.name");
  profileOf(me.playerId).watch(() => {
    fill(face, avatarOf(me), icon("pencil"));
    fill(name, nameText(me));
  }, left);
  return heading(face, name, level, iconButton("pencil", t("Change name"), rename));
}

/**
 * A link may name nobody, or someone who has gone.
 * @param {string} playerId
 * @param {AbortSignal} left
 */
function visitorActions(playerId, left) {
  const history = h("a.button", { href: `#/history/${playerId}` }, t("History"));
  const actions = h("div.actions", history, playerActions(playerId, left));
  profileOf(playerId).watch((player) => (actions.hidden = !player || player.deleted), left);
  return actions;
}

/** @param {AbortSignal} left */
function accountLinks(left) {
  const links = h("section.panel.standing");
  account.watch((own) => {
    const signInName = own?.signInName && t("You sign in as {name}.", { name: own.signInName });
    const keep = () => openKeeping();
    redraw(
      links,
      h("p.quiet", isGuest() ? guestNote() : signInName || t("Your progress is safe.")),
      h(
        "div.actions.start",
        isGuest() && button(t("Keep your account"), keep, { class: "primary" }),
        isGuest() && h("a.button", { href: "#/sign-in" }, t("Sign in")),
        h("a.button", { href: "#/account" }, icon("shield"), t("Account")),
      ),
    );
  }, left);
  return links;
}

/**
 * @param {Api.ranking.Statistics} figures
 * @param {Api.ranking.Rating[]} ratings
 */
function gamePanel(figures, ratings) {
  const particular = drawingOf(figures).figures(figures);
  const numbers = [[t("Matches"), figures.matches], [t("Wins"), figures.wins], ...particular];
  const ladders = ratings.filter(({ ladder }) => ladder.game === figures.game).map(ladderRating);
  return h(
    "section.game",
    { "data-game": figures.game },
    h("h2", titleOf(figures)),
    h(
      "dl.figures",
      numbers.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
    ),
    ladders.length ? ladders : h("p.quiet", t("No ranked matches yet.")),
  );
}
