/** A side, of one player or two, as pictures and names. */

import { h } from "../ui/dom.js";
import { avatarOf, nameOf, nameWithMenu } from "../ui/person.js";

/**
 * @param {Api.game.MatchSetup} setup
 * @param {number[]} side
 */
export function sideFaces(setup, side) {
  return h(
    "span.faces",
    side.map((seat) => avatarOf(setup.seats[seat], seat)),
  );
}

/**
 * @param {Api.game.MatchSetup} setup
 * @param {number[]} side
 * @param {(occupant: Api.game.Occupant, seat: number) => Node} name
 */
export function sideNames(setup, side, name = nameOf) {
  return h(
    "span.names",
    side.map((seat, index) => [index > 0 && " + ", name(setup.seats[seat], seat)]),
  );
}

/**
 * Above a column of figures, with a line for each partner's name.
 * @param {Api.game.MatchSetup} setup
 * @param {number[]} side
 */
export function sideHeading(setup, side) {
  const names = side.map((seat) => nameWithMenu(setup.seats[seat], seat));
  return h("th.side", { scope: "col" }, sideFaces(setup, side), names);
}
