import { mergeView as merge } from "../../sdk/view.js";

export const mergeView =
  /** @type {(view: Api.table.View | null, update: Api.table.Update) => Api.table.View} */ (merge);
