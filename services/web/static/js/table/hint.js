import { call } from "../api/calls.js";
import { describeHint } from "./advice.js";
import { moveKey } from "./prompt.js";

/**
 * Makes the card or the button of a move glow, until the board is next drawn.
 * @param {HTMLElement} board
 * @param {Api.game.Move} move
 */
export function pointAt(board, move) {
  const selector = `[data-card="${move.card}"], [data-move="${moveKey(move)}"]`;
  const control = /** @type {HTMLElement | null} */ (board.querySelector(selector));
  control?.classList.add("hinted");
  return control;
}

/** @param {import("./game.js").Game} game */
export async function showHint(game) {
  const { stage } = game;
  const { matchId } = stage.view.table.setup;
  const { turnId, moves } = await call("ai.AdviceService/Hint", { matchId });
  if (turnId !== stage.view.turn.id || !stage.view.turn.legal.length) return;
  pointAt(stage.element, moves[0].move)?.focus();
  game.remark(describeHint(moves));
}
