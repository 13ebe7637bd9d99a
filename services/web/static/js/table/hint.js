import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { describeMove } from "./narration.js";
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
  const [{ move }] = moves;
  pointAt(stage.element, move)?.focus();
  const variants = stage.view.turn.legal.filter(({ card }) => card === move.card);
  /** @param {"runs" | "bella"} call */
  const keepsBack = (call) => !move[call] && variants.some((variant) => variant[call]);
  const advice = [
    t("The expert would choose: {move}", { move: describeMove(move) }),
    keepsBack("runs") && t("without calling runs"),
    keepsBack("bella") && t("without calling bella"),
  ];
  game.remark(advice.filter(Boolean).join(", "));
}
