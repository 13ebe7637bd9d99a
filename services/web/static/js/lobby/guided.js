/** The way into a game's guided first match, and the one offer of it. */

import { call } from "../api/calls.js";
import { matches } from "../api/notifications.js";
import { newId } from "../api/transport.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { Saved } from "../store.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isLive, remember, soloSettings } from "./seats.js";

/** The games whose offer has been taken or declined, or that have been played without it. */
export const knownGames = new Saved("known-games", /** @type {Api.game.Game[]} */ ([]));

/** @param {Api.game.Game} game */
export const withdrawOffer = (game) => knownGames.set([...new Set([...knownGames.value, game])]);

/** @param {Api.game.MatchSetup} setup */
export const isGuided = ({ contest }) => contest?.kind === "CONTEST_KIND_GUIDED";

/**
 * Takes up one that was left halfway, if there is one.
 * @param {Api.game.Game} game
 */
async function playGuided(game) {
  const begun = matches.value?.find(
    (seat) => isLive(seat) && isGuided(seat.setup) && seat.setup.rules.game === game,
  );
  const request = { requestId: newId(), game, settings: soloSettings() };
  go(remember(begun ?? (await call("lobby.PlayService/PlayGuided", request)).assignment));
  withdrawOffer(game);
}

/** @param {Api.game.Game} game */
export const guidedButton = (game) =>
  button([icon("book"), t("Learn by playing, in 3 minutes")], () => playGuided(game));

/** @param {Api.game.Game} game */
export function guidedOffer(game) {
  if (knownGames.value.includes(game)) return null;
  const decline = iconButton("close", t("I know this game"), () => withdrawOffer(game));
  return h("div.first-offer", guidedButton(game), decline);
}
