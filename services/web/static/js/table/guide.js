/** Talks a newcomer through a guided match. All that it says follows from the view alone. */

import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { drawingOf } from "../games/drawings.js";
import { guideTo } from "../games/guides.js";
import { titleOf } from "../games/terms.js";
import { t } from "../i18n.js";
import { note } from "../lobby/seats.js";
import { go } from "../router.js";
import { button, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { loadStyles } from "../ui/styles.js";
import { pointAt } from "./hint.js";
import { focusUnlessOccupied } from "./keys.js";
import { stepsFrom } from "./seating.js";

await loadStyles("guide");

/** Whoever is guided sits here. */
const SEAT = 0;

/**
 * @param {import("./game.js").Game} game
 * @param {AbortSignal} left
 */
export function addGuide(game, left) {
  if (left.aborted) return;
  const board = game.stage.element;
  const { setup } = game.view.value.table;
  const guide = guideTo(setup.rules);
  const words = h("p", { "aria-live": "polite" }, drawingOf(setup.rules).pitch);
  const skip = iconButton("close", t("Skip the lesson"), () => offerToSkip(setup));
  const strip = h("section.guide", { "aria-label": t("Guided match") }, words, skip);
  board.closest(".arena")?.before(strip);

  /** @param {string} [text] Without one, the last words stay, faded. */
  function say(text) {
    if (text && text !== words.textContent) words.textContent = text;
    strip.classList.toggle("said", !text);
  }
  function advise() {
    const view = game.view.value;
    strip.hidden = Boolean(view.result);
    if (!view.turn.legal.length) return say();
    const step = nextStep(view);
    say(step?.words ?? `${guide.tip(view, SEAT)} ${t("The bulb gives a hint.")}`);
    // The board is drawn just after its view is set.
    if (step) queueMicrotask(() => focusUnlessOccupied(pointAt(board, step.move)));
  }
  game.view.watch(advise, left);
  game.director.onSummary = (line) => say(guide.afterDeal(line, SEAT));
  const { deal, result } = game.view.value;
  if (!result && !deal.number && !movesMade(game.view.value).length) {
    welcome(setup).addEventListener("close", advise);
  }
}

/**
 * Nothing once the player has left every way that the guide knows through this deal.
 * @param {Api.table.View} view
 */
function nextStep(view) {
  const made = movesMade(view);
  for (const way of guideTo(view.table.setup.rules).deals[view.deal.number] ?? []) {
    if (!made.every((move, index) => move === way[index][0])) continue;
    const [wanted, words] = way[made.length];
    const move = view.turn.legal.find((each) => written(each) === wanted);
    if (move) return { move, words };
  }
}

/**
 * The player's, in this deal.
 * @param {Api.table.View} view
 */
function movesMade(view) {
  const { rules } = view.table.setup;
  const played = [...view.taken.tricks, view.trick].flatMap(
    ({ leader, cards }) => cards[stepsFrom(SEAT, leader, rules.seats)] ?? [],
  );
  return [...guideTo(rules).said(view, SEAT), ...played.map(writtenCard)];
}

/** @param {Api.game.Card} card */
const writtenCard = (card) => card.replace("CARD_", "");

/** @param {Api.game.Move} move */
function written({ kind, bid, card }) {
  if (kind === "MOVE_KIND_CARD") return writtenCard(card);
  return kind === "MOVE_KIND_BID" ? `bid ${bid}` : kind.replace("MOVE_KIND_", "").toLowerCase();
}

/** @param {Api.game.MatchSetup} setup */
function welcome(setup) {
  const begin = button(t("Let's go"), () => dialog.close(), { class: "primary", autofocus: true });
  const dialog = openDialog(
    titleOf(setup.rules),
    guideTo(setup.rules).welcome.map((text) => h("p", text)),
    h(
      "div.actions",
      begin,
      button(t("Skip the lesson"), () => end(setup)),
    ),
  );
  return dialog;
}

/** @param {Api.game.MatchSetup} setup */
async function offerToSkip(setup) {
  const cost = t("This match ends here. You can start it again from the rules.");
  if (await agrees(t("Skip the lesson"), [cost], t("End the match"), "danger")) await end(setup);
}

/** @param {Api.game.MatchSetup} setup */
async function end({ matchId }) {
  await call("table.TableService/Leave", { matchId });
  note(matchId, { ended: true });
  go("");
}
