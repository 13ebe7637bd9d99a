/** Events in words: short for a speech bubble, and in full for screen readers and replays. */

import { cardName } from "../art/cards.js";
import { suitSign } from "../art/suits.js";
import { signed, t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { nameText } from "../ui/person.js";
import { RANKS, RUNS, SUITS } from "../ui/words.js";
import { remarksOn } from "./remarks.js";

/** @param {Api.game.CardPlayed} played */
function callsWith({ runCall, bella }) {
  const run = runCall && `${RUNS[runCall.kind]}, ${RANKS[runCall.topRank]}`;
  return [run, bella && t("Bella")].filter(Boolean).join(" · ");
}

/**
 * @param {Api.game.Move} move
 */
export function describeMove({ kind, bid, suit, card }) {
  if (kind === "MOVE_KIND_BID") return t("Bid {bid}", { bid });
  if (kind === "MOVE_KIND_TRUMP") return SUITS[suit];
  if (kind === "MOVE_KIND_CARD") return cardName(card);
  if (kind === "MOVE_KIND_TAKE") return t("Take");
  if (kind === "MOVE_KIND_SWAP") return t("Swap");
  return kind === "MOVE_KIND_KEEP" ? t("Keep") : t("Pass");
}

/**
 * @param {Api.table.TableEvent} event
 * @returns {[seat: number, words: import("../ui/dom.js").Child] | undefined}
 */
export function spokenWith({ bidMade, passed, trumpChosen, sevenSwapped, cardPlayed }) {
  if (bidMade) return [bidMade.seat, t("Bid {bid}", { bid: bidMade.bid })];
  if (passed) return [passed.seat, t("Pass")];
  if (trumpChosen)
    return [trumpChosen.seat, h("span", t("Trump"), " ", suitSign(trumpChosen.suit))];
  if (sevenSwapped) return [sevenSwapped.seat, t("I swap the seven")];
  if (cardPlayed && callsWith(cardPlayed)) return [cardPlayed.seat, callsWith(cardPlayed)];
}

/** @type {Record<string, string>} */
const OUTCOMES = {
  OUTCOME_VOID: t("Everyone passes"),
  OUTCOME_BIDE: t("Bide!"),
  OUTCOME_HANGING: t("Hanging bide"),
  OUTCOME_DEBERC: t("Deberc!"),
};

/**
 * Nothing for a deal that went as usual.
 * @param {Api.game.ScoreLine} line
 */
export const describeOutcome = ({ outcome }) => OUTCOMES[outcome];

/**
 * With a sentence for each surprise in it.
 * @param {Api.table.TableEvent} event
 * @param {Api.game.MatchSetup} setup
 */
export const narrateInFull = (event, setup) =>
  [narrate(event, setup), ...remarksOn(event.runsShown ?? event.dealScored, setup)].join(" ");

/**
 * @param {Api.table.TableEvent} event
 * @param {Api.game.MatchSetup} setup
 */
export function narrate(event, setup) {
  /** @param {{seat: number}} fact */
  const who = ({ seat }) => ({ name: nameText(setup.seats[seat], seat) });
  const { cardPlayed, trickWon, bidMade, trumpChosen, runsShown, dealScored, cardsDealt } = event;
  if (cardPlayed) {
    const played = t("{name} plays: {card}.", {
      ...who(cardPlayed),
      card: cardName(cardPlayed.card),
    });
    return `${played} ${callsWith(cardPlayed)}`.trim();
  }
  if (trickWon) return t("{name} takes the trick.", who({ seat: trickWon.winner ?? 0 }));
  if (bidMade) return t("{name} bids {bid}.", { ...who(bidMade), bid: bidMade.bid });
  if (event.passed) return t("{name} passes.", who(event.passed));
  if (trumpChosen) {
    return t("{name} chooses {suit}.", { ...who(trumpChosen), suit: SUITS[trumpChosen.suit] });
  }
  if (event.cardsDrawn?.exchangedWith !== undefined) {
    return t("{name} gets the upcard.", who({ seat: event.cardsDrawn.exchangedWith }));
  }
  if (event.sevenSwapped) return t("{name} swaps the seven.", who(event.sevenSwapped));
  if (runsShown) return t("{name} shows runs for {n}.", { ...who(runsShown), n: runsShown.points });
  if (event.debercShown) return t("{name} shows seven trumps in a row.", who(event.debercShown));
  if (event.seatVacated?.absence === "ABSENCE_NEVER_CAME") return "";
  if (event.seatVacated?.forGood) return t("{name} is gone for good.", who(event.seatVacated));
  if (event.seatVacated) return t("A bot plays for {name}.", who(event.seatVacated));
  if (event.seatReclaimed) return t("{name} is back.", who(event.seatReclaimed));
  if (cardsDealt) return t("{name} deals.", who({ seat: cardsDealt.dealer }));
  if (dealScored) {
    const changes = dealScored.seats.map(
      ({ change }, seat) => `${who({ seat }).name} ${signed(change)}`,
    );
    return `${t("Deal {n}", { n: dealScored.number + 1 })}: ${changes.join(", ")}.`;
  }
  return event.matchOver ? t("The match is over.") : "";
}
