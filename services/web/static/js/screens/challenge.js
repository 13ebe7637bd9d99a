import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { challengeLink, verdictOf } from "../daily/challenges.js";
import { describeRules } from "../games/describing.js";
import { titleOf } from "../games/terms.js";
import { figure, signed, t } from "../i18n.js";
import { remember, soloSettings } from "../lobby/seats.js";
import { go, showAgain } from "../router.js";
import { button, notice, panel } from "../ui/controls.js";
import { h, range } from "../ui/dom.js";
import { avatarOf, nameOf, personRow } from "../ui/person.js";
import { BOT_LEVELS, labelOf } from "../ui/words.js";
import "../daily/days.js";

/** @type {import("../router.js").Screen} */
export async function challenge(code) {
  const { challenge } = await call("lobby.ChallengeService/GetChallenge", { code });
  const { senderId, setup, sent, tries } = challenge;
  const level = labelOf(BOT_LEVELS, setup.seats.find((seat) => seat.bot)?.bot);
  const table = [titleOf(setup.rules), describeRules(setup.rules), `${t("Bots")}: ${level}`];
  const isOwn = senderId === myId();
  return h(
    "div.page.narrow",
    h("h1", t("Challenge")),
    h(
      "section.panel",
      h("ul.rows", personRow(senderId, table.join(" · "))),
      isOwn ? challengeLink(challenge) : !sent && invitation(challenge),
    ),
    sent && tries.map((tried) => comparison(challenge, tried)),
    isOwn && !tries.length && notice("clock", t("Nobody has played it yet.")),
  );
}

/** @param {Api.lobby.Challenge} challenge */
function invitation({ code, tries }) {
  async function play() {
    const request = { code, settings: soloSettings() };
    const answer = await call("lobby.ChallengeService/PlayChallenge", request).catch((refusal) => {
      if (refusal.reason === "CHALLENGE_PLAYED") showAgain();
      throw refusal;
    });
    go(remember(answer.assignment));
  }
  return [
    h("p", t("Can you do better with the same cards, from the same seat?")),
    h(
      "p.quiet",
      t(
        "You have one try, with no hints, and it is unrated. Afterwards you each see the other's result and replay.",
      ),
    ),
    button(tries.length ? t("Continue") : t("Play"), play, { class: "primary big" }),
  ];
}

/**
 * @param {Api.lobby.Challenge} challenge
 * @param {Api.lobby.ChallengeTry} tried
 */
function comparison({ setup, sent }, tried) {
  if (!tried.summary) {
    return h("section.panel", h("ul.rows", personRow(tried.playerId, verdictOf(tried))));
  }
  const both = [sent, tried];
  const seat = setup.seats.findIndex((occupant) => !occupant.bot);
  /** @type {(label: string, valueIn: (side: Api.lobby.ChallengeTry) => number | undefined, written: (value: number) => string, sign?: number) => HTMLElement} */
  function row(label, valueIn, written, sign = 1) {
    const values = both.map(valueIn);
    const cells = values.map((value, side) => {
      const isBetter = sign * (Number(value) - Number(values[1 - side])) > 0;
      return h("td", { class: isBetter && "better" }, value === undefined ? "–" : written(value));
    });
    return h("tr", h("th", { scope: "row" }, label), cells);
  }
  const deals = range(Math.max(...both.map(({ summary }) => summary.sheet.length))).map((n) =>
    row(t("Deal {n}", { n: n + 1 }), ({ summary }) => summary.sheet[n]?.seats[seat].change, signed),
  );
  const heads = both.map((side) => h("th", { scope: "col" }, avatarOf(side), nameOf(side)));
  const replays = both.map(({ summary }) =>
    h(
      "td",
      h("a.button.small", { href: `#/replay/${summary.setup.matchId}/${seat}` }, t("Replay")),
    ),
  );
  return panel(
    verdictOf(tried),
    h(
      "table.side-by-side",
      h("thead", h("tr", h("td"), heads)),
      h("tbody", deals),
      h(
        "tfoot",
        row(t("Total"), ({ total }) => total, figure),
        row(t("Lead over the bots"), ({ lead }) => lead, signed),
        row(t("Place"), ({ summary }) => summary.places[seat], figure, -1),
        h("tr", h("td"), replays),
      ),
    ),
  );
}
