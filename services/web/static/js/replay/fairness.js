/** Repeats a match's shuffles from its revealed seed, as docs/rules.md specifies them. */

import { RANK_LETTERS, SUIT_LETTERS } from "../art/cards.js";
import { drawingOf } from "../games/drawings.js";

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {number[]} seed
 * @param {number} number The deal's.
 * @param {number} lowestRank Counted from the seven.
 */
async function shuffledDeck(seed, number, lowestRank) {
  const counter = [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);
  const deck = [...SUIT_LETTERS].flatMap((suit, suitIndex) =>
    [...RANK_LETTERS].slice(lowestRank).map(async (rank, index) => ({
      card: `CARD_${rank}${suit}`,
      key: await sha256(Uint8Array.from([...seed, ...counter, suitIndex * 8 + lowestRank + index])),
    })),
  );
  return (await Promise.all(deck)).sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ card }) => card);
}

/** @param {string} hex */
export const bytesOf = (hex) => (hex.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));

/** @param {string} suit As in "SUIT_CLUBS". */
const letterOf = (suit) => suit["SUIT_".length];

/** @param {Api.game.Shuffle} shuffle */
const orderOf = ({ suits }) => (suits.length ? suits.map(letterOf) : [...SUIT_LETTERS]);

/**
 * @param {Api.game.Shuffle} shuffle
 * @param {Api.game.Rules} rules
 * @param {Api.events.DealStarted} deal
 */
export async function cameFrom(shuffle, rules, { number, trump, hands, upcard, draws, bottom }) {
  const [from, to] = [[...SUIT_LETTERS], orderOf(shuffle)].map((suits) =>
    suits.filter((suit) => suit !== letterOf(trump)),
  );
  const deck = (
    await shuffledDeck(bytesOf(shuffle.seed), number, drawingOf(rules).lowestRank(rules))
  ).map((card) => card.replace(/.$/, (suit) => to[from.indexOf(suit)] ?? suit));
  /** @param {string[]} cards */
  const comeNext = (cards) => deck.splice(0, cards.length).every((card) => cards.includes(card));
  return (
    (bottom === "CARD_UNSPECIFIED" || bottom === deck.at(-1)) &&
    hands.every((hand) => comeNext(hand.cards)) &&
    (upcard === "CARD_UNSPECIFIED" || comeNext([upcard])) &&
    draws.every((draw) => comeNext(draw.cards.filter((card) => card !== upcard)))
  );
}

/**
 * @param {Api.events.MatchLog} log
 * @param {string} commitment What the table announced before the first card.
 * @returns {Promise<{seed: string, committed: boolean, deals: boolean[]}>}
 */
export async function checkDeals(log, commitment) {
  const events = log.commits.flatMap((commit) => commit.events);
  const { seed, setup, shuffles } = /** @type {Api.events.MatchOpened} */ (events[0].matchOpened);
  const given = shuffles.flatMap((shuffle) => [
    ...bytesOf(shuffle.seed),
    ...orderOf(shuffle).map((suit) => SUIT_LETTERS.indexOf(suit)),
  ]);
  const digest = await sha256(
    Uint8Array.from([...new TextEncoder().encode(setup.matchId), ...given]),
  );
  /** @param {number} number */
  const shuffleFor = (number) => shuffles[number] ?? shuffles.at(-1) ?? { seed, suits: [] };
  const deals = events.flatMap((event) => event.dealStarted ?? []);
  return {
    seed,
    committed:
      (await sha256(Uint8Array.from(bytesOf(seed)))) === commitment &&
      (!shuffles.length || digest === seed),
    deals: await Promise.all(
      deals.map((deal) => cameFrom(shuffleFor(deal.number), setup.rules, deal)),
    ),
  };
}
