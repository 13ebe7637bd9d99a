/** Served in place of the client's `js/lobby/player-menu.js`: here a name leads to its page. */

/** @param {string} playerId */
export function playerMenu(playerId) {
  location.hash = `#/profile/${playerId}`;
}
