/** Repeats a match's shuffles from its revealed seed, as docs/rules.md specifies them. */

import { RANK_LETTERS, SUIT_LETTERS } from "../art/cards.js";
import { drawingOf } from "../games/drawings.js";

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function sha256(bytes) {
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

/**
 * @param {number[]} seed
 * @param {Api.game.Rules} rules
 * @param {Api.events.DealStarted} deal
 */
async function cameFromSeed(seed, rules, { number, hands, upcard, draws, bottom }) {
  const deck = await shuffledDeck(seed, number, drawingOf(rules).lowestRank(rules));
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
  const { seed, setup } = /** @type {Api.events.MatchOpened} */ (events[0].matchOpened);
  const bytes = (seed.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  const deals = events.flatMap((event) => event.dealStarted ?? []);
  return {
    seed,
    committed: (await sha256(Uint8Array.from(bytes))) === commitment,
    deals: await Promise.all(deals.map((deal) => cameFromSeed(bytes, setup.rules, deal))),
  };
}
