import { t } from "../i18n.js";
import { fill, h } from "./dom.js";

/**
 * Says so while a stream is broken.
 * @param {import("../store.js").Store<boolean>} connected
 */
export function connectionStatus(connected) {
  const status = h("div.connection", { role: "status" });
  connected.watch((up) => {
    if (up === status.hasChildNodes()) fill(status, !up && h("p.pill", t("Reconnecting…")));
  });
  return status;
}
