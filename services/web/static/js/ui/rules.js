/** The rules, in as few words as a first game needs. */

import { cardRow } from "../art/cards.js";
import { t } from "../i18n.js";
import { h } from "./dom.js";

/** Each step is a title, a text, and cards to show with it. @type {Record<string, string[][]>} */
const STEPS = {
  GAME_TRICK_CALL: [
    [
      t("The idea"),
      t(
        "There are eight deals, from one card each up to eight. In each, you foretell how many tricks you will take.",
      ),
    ],
    [
      t("Bidding"),
      t(
        "Each player bids in turn. The dealer bids last, and may not make the bids add up to the number of tricks: somebody has to miss.",
      ),
    ],
    [
      t("Taking tricks"),
      t(
        "Everyone plays one card, following the suit led if they can. The highest card of that suit wins, and its player leads next.",
      ),
      "7S 8S 9S TS JS QS KS AS",
    ],
    [
      t("Hearts are trump"),
      t("If you cannot follow suit, play any card. Even the lowest heart beats every other suit."),
      "AC KC 7H",
    ],
    [
      t("Scoring"),
      t(
        "An exact bid scores the bid plus one. Each trick over or under costs two. The highest total wins.",
      ),
    ],
  ],
  GAME_DEBERC: [
    [
      t("The idea"),
      t(
        "Take tricks with valuable cards in them. The first to 501 points wins. Four players play in pairs, facing each other.",
      ),
    ],
    [
      t("Choosing trump"),
      t(
        "Look at your first six cards, and take the upcard's suit as trump, or pass. If all pass, you may name another suit. If the upcard's suit is taken, its seven may be swapped for the upcard.",
      ),
    ],
    [
      t("Trumps"),
      t("From the top: jack 20, nine 14, ace 11, ten 10, king 4, queen 3."),
      "JH 9H AH TH KH QH 8H 7H",
    ],
    [
      t("Other suits"),
      t("From the top: ace 11, ten 10, king 4, queen 3, jack 2. The last trick is worth 10 more."),
      "AS TS KS QS JS 9S 8S 7S",
    ],
    [
      t("Taking tricks"),
      t(
        "Follow suit. If you cannot, you must play a trump. When a trump is led, beat it if you can.",
      ),
    ],
    [
      t("Runs and bella"),
      t(
        "Three in a row is a tierce, worth 20; four or more, a poltinnik, worth 50. Only the holder of the best run scores them. The trump king and queen are bella, worth 20. Both are called for you.",
      ),
      "9D TD JD QD KD",
    ],
    [
      t("Bides and skis"),
      t(
        "The side that chose trump must score the most. If not, it gets a bide, and its points go to the best rival; from the third bide on, each costs 100. On a tie its points hang in a pot. A side with no trick gets a ski, which costs 50.",
      ),
    ],
  ],
};

/** @param {Api.game.Game} game */
export const howToPlay = (game) => h("ol.steps", STEPS[game].map(step));

/** @param {string[]} parts */
function step([title, text, shown]) {
  const cards = /** @type {Api.game.Card[]} */ (shown?.split(" ").map((card) => `CARD_${card}`));
  return h("li.panel", h("h2", title), h("p", text), cards && cardRow(cards));
}
