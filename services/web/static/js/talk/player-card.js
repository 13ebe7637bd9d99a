import { t } from "../i18n.js";
import { playerActions } from "../lobby/player-actions.js";
import { toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { avatarOf, nameOf } from "../ui/person.js";
import { silenced } from "./peer.js";

/**
 * @param {string} playerId
 * @param {string} tableId
 */
export function openPlayerCard(playerId, tableId) {
  const closed = new AbortController();
  /** @param {boolean} on */
  const silence = (on) =>
    silenced.set(
      on ? [...silenced.value, playerId] : silenced.value.filter((id) => id !== playerId),
    );
  openDialog(
    [avatarOf({ playerId }), nameOf({ playerId })],
    toggle(t("Mute their voice"), silenced.value.includes(playerId), silence),
    playerActions(playerId, tableId, closed.signal),
  ).addEventListener("close", () => closed.abort());
}
