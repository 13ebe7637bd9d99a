/**
 * A view after an update: each part that came replaces the old one, and the sheet grows.
 * @param {Api.table.View | null} view
 * @param {Api.table.Update} update
 * @returns {Api.table.View}
 */
export function mergeView(view, update) {
  if (update.snapshot || !view) return update.view;
  return { ...view, ...update.view, sheet: [...view.sheet, ...update.view.sheet] };
}
