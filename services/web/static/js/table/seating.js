/** Who sits where on the screen, and what can be counted from a view. */

/** Clockwise from the viewer. @type {Record<number, string[]>} */
const PLACES = {
  2: ["bottom", "top"],
  3: ["bottom", "left", "right"],
  4: ["bottom", "left", "top", "right"],
};

/**
 * How many seats clockwise `seat` is from `from`.
 * @param {number} seat
 * @param {number} from
 * @param {number} seats
 */
export const stepsFrom = (seat, from, seats) => (seat - from + seats) % seats;

/**
 * @param {number} seat
 * @param {number} viewer
 * @param {number} seats
 */
export const placeOf = (seat, viewer, seats) => PLACES[seats][stepsFrom(seat, viewer, seats)];

/**
 * @param {Api.table.View} view
 * @param {number} seat
 */
export function speakingOrder({ deal, totals }, seat) {
  return stepsFrom(seat, (deal.dealer + 1) % totals.length, totals.length);
}

/**
 * @param {Api.table.View} view
 * @param {number} seat
 */
export function cardsHeld({ deal, taken, trick, totals, result }, seat) {
  const inTrick = stepsFrom(seat, trick.leader, totals.length) < trick.cards.length;
  return result ? 0 : deal.handSize - taken.tricks.length - Number(inTrick);
}

/**
 * The view while nobody is to move.
 * @param {Api.table.View} view
 * @returns {Api.table.View}
 */
export const atRest = (view) => ({ ...view, turn: { id: view.turn.id, legal: [], duties: [] } });

/**
 * The view with a card on the table, before its trick is taken.
 * @param {Api.table.View} view
 * @param {number} seat
 * @param {Api.game.Card} card
 * @returns {Api.table.View}
 */
export function withCardPlayed(view, seat, card) {
  const { leader, cards } = view.trick;
  if (cards.includes(card)) return view;
  return {
    ...atRest(view),
    hand: view.hand && { cards: view.hand.cards.filter((held) => held !== card) },
    trick: { leader: cards.length ? leader : seat, cards: [...cards, card] },
  };
}
