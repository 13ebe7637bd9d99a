/** Sanctions in lists, and their undoing. */

import { completes } from "../js/account/asking.js";
import { sanctionTitle } from "../js/account/ruling-words.js";
import { call } from "../js/api/calls.js";
import { dateAndTime, t } from "../js/i18n.js";
import { showAgain } from "../js/router.js";
import { button, field, form } from "../js/ui/controls.js";
import { h } from "../js/ui/dom.js";
import { nameWithMenu } from "../js/ui/person.js";
import { chip, listed, loaded, rowsOr } from "./parts.js";

export const reasonField = () =>
  field(t("The reason, which the player will see"), {
    name: "reason",
    maxlength: 200,
    pattern: ".*\\S.*",
    autocomplete: "off",
  });

/** @type {import("../js/router.js").Screen} */
export function latestSanctions() {
  const list = loaded(async () => {
    const { sanctions } = await call("lobby.ModerationAdminService/ListSanctions");
    const rows = sanctions.map((each) => sanctionRow(each, nameWithMenu(each)));
    return rowsOr(rows, t("None"));
  });
  return h("div.page.narrow.console", h("h1", t("Sanctions")), h("section.panel", list));
}

/**
 * @param {Api.lobby.SanctionRecord} record
 * @param {Node} [whose]
 */
export function sanctionRow({ sanction, moderator, undoneBy, pending }, whose) {
  const { at, reason, undoneAt, undoReason } = sanction;
  /** @type {(when: string, who: string) => HTMLElement} */
  const signed = (when, who) => h("small", dateAndTime(when), " · ", who || t("an operator"));
  return h(
    "li.row.sanction",
    h(
      "div.grow.lines",
      h("b", listed([whose, undoneAt ? h("s", sanctionTitle(sanction)) : sanctionTitle(sanction)])),
      reason && h("bdi", reason),
      signed(at, moderator),
      undoneAt && [
        h("span", t("Undone"), undoReason && [": ", h("bdi", undoReason)]),
        signed(undoneAt, undoneBy),
      ],
    ),
    pending && chip(t("Under way"), "gold"),
    !undoneAt && button(t("Undo"), () => undo(sanction), { class: "small" }),
  );
}

/** @param {Api.lobby.Sanction} sanction */
async function undo(sanction) {
  const isDone = await completes(t("Undo"), (done) => [
    h("p", sanctionTitle(sanction)),
    form(reasonField(), t("Undo"), async ({ reason }) => {
      await call("lobby.ModerationAdminService/Undo", { sanctionId: sanction.id, reason });
      done();
    }),
  ]);
  if (isDone) showAgain();
}
