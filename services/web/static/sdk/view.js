/** @import { table } from "./api.js" */

/**
 * A view with the parts that every snapshot has. A spectator's has no `hand`.
 * @typedef {table.View & {turn: table.Turn, deal: table.Deal, table: table.Table}} WholeView
 */

/**
 * A view after an update: each part that came replaces the old one, and the sheet grows.
 * @param {WholeView | null} view
 * @param {table.Update} update
 * @returns {WholeView}
 */
export function mergeView(view, update) {
  const changed = /** @type {WholeView} */ (update.view);
  if (update.snapshot || !view) return changed;
  return { ...view, ...changed, sheet: [...view.sheet, ...changed.sheet] };
}
