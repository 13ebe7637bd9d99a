/** Tells the player what the moderators have decided, until they have acknowledged it. */

import { readAccount } from "../api/account.js";
import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { learnGames } from "../games/terms.js";
import { t } from "../i18n.js";
import { currentRoute } from "../router.js";
import { button, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { rulingRow } from "./ruling-words.js";

const TITLE = t("From the moderators");

/** @type {Api.lobby.Ruling[]} */
let unseen = [];
/** @type {HTMLDialogElement | undefined} */
let dialog;

const isAtTable = () => currentRoute().name === "match";

/** @param {Api.lobby.Ruling[]} rulings */
export async function announce(rulings) {
  unseen = rulings;
  // A name may have gone, or come back.
  if (unseen.some((each) => each.sanction)) readAccount().catch(ignoring());
  await learnGames().catch(ignoring());
  // A dialog would stand between them and a running clock.
  if (isAtTable() && unseen.length)
    toast(TITLE, button(t("Read"), show, { class: "primary small" }));
  else show();
}

/** For a banned player, who has no stream to hear by. False if there is nothing new. */
export async function announceUnseen() {
  const { rulings } = await call("lobby.AccountService/ListRulings");
  await announce(rulings.filter(({ seen }) => !seen));
  return unseen.length > 0;
}

function show() {
  dialog?.close();
  if (!unseen.length) return;
  const numbers = unseen.map(({ number }) => number);
  async function acknowledge() {
    await call("lobby.AccountService/MarkRulingsSeen", { numbers });
    unseen = unseen.filter(({ number }) => !numbers.includes(number));
    show();
  }
  dialog = openDialog(
    TITLE,
    h("ul.rows", unseen.map(rulingRow)),
    button(t("I have read this"), acknowledge, { class: "primary" }),
  );
}

addEventListener("hashchange", () => isAtTable() || show());

/** All that they have been told. There is none for someone who has been told nothing. */
export async function rulingsPanel() {
  const { rulings } = await call("lobby.AccountService/ListRulings");
  return rulings.length > 0 && panel(TITLE, h("ul.rows", rulings.map(rulingRow)));
}
