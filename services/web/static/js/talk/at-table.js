/** Brings talk to a match: the chat beside the board, and words over the speaker's seat. */

import { t } from "../i18n.js";
import { h } from "../ui/dom.js";
import { talkPanel } from "./panel.js";
import { wordsOf } from "./phrases.js";

/**
 * @param {import("../table/layout.js").TableLayout} layout
 * @param {import("../table/stage.js").Stage} stage
 * @param {string} tableId
 * @param {AbortSignal} left
 */
export function addTalk(layout, stage, tableId, left) {
  const playerIds = stage.view.table.setup.seats.map((occupant) => occupant.playerId);
  const panel = talkPanel(tableId, left, (message) => {
    stage.seats[playerIds.indexOf(message.senderId)]?.say(h("bdi", wordsOf(message)));
    if (!panel.checkVisibility())
      opener.dataset.count = String(Number(opener.dataset.count ?? 0) + 1);
  });
  const opener = layout.addSection("chat", t("Chat"), panel);
}
