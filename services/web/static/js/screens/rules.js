import { t } from "../i18n.js";
import { botLevel, rulesFor } from "../lobby/options.js";
import { playSolo } from "../lobby/seats.js";
import { button, choice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { howToPlay } from "../ui/rules.js";
import { GAMES } from "../ui/words.js";

/** @type {import("../router.js").Screen} */
export function rules() {
  const games = /** @type {[Api.game.Game, string][]} */ (Object.entries(GAMES));
  const body = h("div.stack");
  /** @param {Api.game.Game} game */
  function show(game) {
    const play = () => playSolo(rulesFor(game), botLevel.value);
    const start = button([icon("play"), t("Play the bots")], play, { class: "primary big" });
    fill(body, howToPlay(game), start);
  }
  show(games[0][0]);
  const chooser = h("div.filters", choice(t("Game"), games, games[0][0], show));
  return h("div.page.narrow", h("h1", t("How to play")), chooser, body);
}
