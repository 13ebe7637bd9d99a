/** Deberc's guided match, on the deal of `games/deberc/guided.py`. */

import { t } from "../i18n.js";

const SWAP = t("The trump seven is worth nothing, and may be swapped for the upcard. Swap it.");

/** @type {import("./guides.js").Guide} */
export const guide = {
  welcome: [
    t("Everyone lays one card in turn. That is a trick, and the best card takes it."),
    t(
      "The cards in your tricks are worth points. One suit is chosen as trump, and beats the others. Whoever chooses it must make the most points.",
    ),
    t("Let's play one deal. Follow the glow, or try your own way."),
  ],
  deals: [
    [
      [
        ["take", t("The upcard offers hearts as trump. You have four of them, so take it.")],
        ["swap", SWAP],
        [
          "JH",
          t(
            "Lead the jack: the highest trump, worth 20. Your J Q K in a row is a run, for 20 more.",
          ),
        ],
        ["9H", t("The nine is the next highest trump, worth 14. It beats even the ace. Lead it.")],
        ["AS", t("Your rival is out of trumps. In other suits the ace is highest, and worth 11.")],
        ["TS", t("The ten comes next, above the king, and is worth 10. Lead it.")],
        [
          "7D",
          t("Sevens and eights are worth nothing, so they are cheap to lose. Lead the seven."),
        ],
        ["7C", t("A club was led, and you must follow suit if you can.")],
        [
          "QH",
          t(
            "With no club, you must play a trump. The trump queen and king are bella, for 20 more.",
          ),
        ],
        ["8D", t("The last trick is worth 10 more, so keep your trump for it. Lead the eight.")],
        ["KH", t("Now take the last trick with your king.")],
      ],
    ],
  ],
  said({ deal }, seat) {
    if (deal.passes) return ["pass"];
    if (deal.phase === "PHASE_PLAY") return ["take", deal.swapper === seat ? "swap" : "keep"];
    return deal.phase === "PHASE_SEVEN" ? ["take"] : [];
  },
  tip({ deal: { phase } }) {
    if (phase === "PHASE_SEVEN") return SWAP;
    return phase === "PHASE_PLAY"
      ? t("Win the aces and tens, and give up cheap cards. The jack and nine are the top trumps.")
      : t("Choose a suit in which you hold the jack or the nine, and more. Otherwise pass.");
  },
  afterDeal: ({ outcome, declarer }, seat) =>
    outcome === "OUTCOME_SCORED" && declarer === seat
      ? t("You chose trump and made the most. With less, your rival would have had your points.")
      : t("This is how the deal went. A real match goes on, deal after deal, to 501."),
};
