/** What the player's menu and a table's talk have to know of each other. */

import { Saved, Store } from "../store.js";

/** Players whose voice this browser does not play, and whose messages it does not show. */
export const silenced = new Saved("silenced", /** @type {string[]} */ ([]));

/** The table whose chat goes with a report, or "". */
export const chatOnScreen = new Store("");
