/** What a player's name opens, wherever it stands. */

import { profileOf } from "../api/people.js";
import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { go } from "../router.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameOf } from "../ui/person.js";
import { mayLookAway } from "./costs.js";
import { playerActions } from "./player-actions.js";

/** @param {string} playerId */
export function playerMenu(playerId) {
  const closed = new AbortController();
  const isOther = playerId !== myId() && !profileOf(playerId).value?.deleted;
  async function showProfile() {
    if (!(await mayLookAway(t("Profile")))) return;
    dialog.close();
    go(`profile/${playerId}`);
  }
  const dialog = openDialog(
    [avatarOf({ playerId }), nameOf({ playerId })],
    button([icon("person"), t("Profile")], showProfile),
    isOther && playerActions(playerId, closed.signal),
  );
  dialog.classList.add("player-menu");
  dialog.addEventListener("close", () => closed.abort());
}
