import { describeTable } from "../games/describing.js";
import { gameChoices } from "../games/terms.js";
import { t } from "../i18n.js";
import { guidedButton } from "../lobby/guided.js";
import { botLevel, chooseSolo, rulesFor } from "../lobby/options.js";
import { playSolo } from "../lobby/seats.js";
import { button, choice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { howToPlay } from "../ui/rules.js";

/**
 * It teaches the rules that were last chosen, which are those that its button plays.
 * @type {import("../router.js").Screen}
 */
export function rules() {
  const games = gameChoices();
  const body = h("div.stack");
  /** @param {Api.game.Game} game */
  function show(game) {
    const chosen = rulesFor(game);
    const play = () => playSolo(chosen, botLevel.value);
    const others = button([icon("sliders"), t("House rules")], () => chooseSolo(game), {
      class: "small",
    });
    fill(
      body,
      h("header", h("p.grow.quiet", describeTable(chosen)), others),
      guidedButton(game),
      howToPlay(chosen),
      button([icon("play"), t("Play the bots")], play, { class: "primary big" }),
    );
  }
  show(games[0][0]);
  const chooser = h("div.filters", choice(t("Game"), games, games[0][0], show));
  return h("div.page.narrow", h("h1", t("How to play")), chooser, body);
}
