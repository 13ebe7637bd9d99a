/** The next few tournaments, on the home screen. */

import { isOver } from "../../sdk/waiting.js";
import { call } from "../api/calls.js";
import { checkIns } from "../api/notifications.js";
import { ignoring } from "../api/transport.js";
import { redraw } from "../ui/dom.js";
import { tournamentRow } from "./headings.js";

const SHOWN = 3;

/**
 * @param {HTMLElement} list
 * @param {AbortSignal} left
 */
export function listUpcoming(list, left) {
  checkIns.watch(async () => {
    const found = await call("lobby.TournamentService/ListTournaments").catch(ignoring());
    if (!found) return;
    const upcoming = [...found.own.filter((each) => !isOver(each)), ...found.open];
    redraw(list, upcoming.slice(0, SHOWN).map(tournamentRow));
  }, left);
}
