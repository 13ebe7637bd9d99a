/** A match's steps as still pictures, each with its caption. */

import { mergeView } from "../api/view.js";
import { atRest, withCardPlayed } from "../table/seating.js";

/**
 * @typedef {object} Frame
 * @property {number} version
 * @property {Api.table.View} view
 * @property {Api.game.CardSet[]} hands
 * @property {Api.table.TableEvent[]} events
 */

/**
 * A step that ends a trick would show an empty table, so the whole trick is shown in its place.
 * @param {Api.replay.Step[]} steps
 * @returns {Frame[]}
 */
export function framesOf(steps) {
  let view = steps[0].update.view;
  let held = steps[0].hands;
  return steps.flatMap(({ update, hands }) => {
    const [before, heldBefore] = [view, held];
    view = mergeView(view, update);
    held = hands;
    const { version, events } = update;
    const after = { version, view: { ...view, turn: { ...view.turn, legal: [] } }, hands, events };
    const [{ cardPlayed } = {}, { trickWon } = {}] = events;
    if (!cardPlayed || !trickWon) return events.length || update.snapshot ? after : [];

    const dealEnds = events.some((event) => event.dealScored);
    const wholeTrick = {
      version,
      view: {
        ...withCardPlayed(atRest(before), cardPlayed.seat, cardPlayed.card),
        trick: trickWon,
      },
      hands: heldBefore.map(({ cards }) => ({
        cards: cards.filter((card) => card !== cardPlayed.card),
      })),
      events: dealEnds ? events.slice(0, 2) : events,
    };
    return dealEnds ? [wholeTrick, { ...after, events: events.slice(2) }] : wholeTrick;
  });
}
