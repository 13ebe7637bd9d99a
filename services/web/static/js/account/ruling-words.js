/** What the moderators have decided, in the player's language. */

import { titleOf } from "../games/terms.js";
import { dateAndTime, t } from "../i18n.js";
import { ratingChange } from "../ui/career.js";
import { h } from "../ui/dom.js";
import { nameOf } from "../ui/person.js";

/** @param {Pick<Api.lobby.Sanction, "kind" | "until" | "matchIds">} sanction */
export function sanctionTitle({ kind, until, matchIds }) {
  const term = until ? t("until {when}", { when: dateAndTime(until) }) : t("for good");
  /** @type {Record<string, string>} */
  const titles = {
    SANCTION_KIND_MUTE: t("Muted {term}", { term }),
    SANCTION_KIND_RENAME: t("Name taken away"),
    SANCTION_KIND_BAN: t("Banned {term}", { term }),
    SANCTION_KIND_VOID: t("{n} {n|match|matches} voided", { n: matchIds.length }),
  };
  return titles[kind] ?? t("Warning");
}

/** @param {Api.lobby.Ruling} ruling */
export function rulingRow({ at, sanction, correction, reportUpheld }) {
  const lines = [
    sanction && sanctionLines(sanction),
    correction && correctionLines(correction),
    reportUpheld && [
      h("b", t("Thank you for your report")),
      h(
        "p",
        t("The moderators have acted on it."),
        " ",
        t("It was about"),
        " ",
        nameOf(reportUpheld),
      ),
    ],
  ];
  return h("li.ruling", lines, h("small", dateAndTime(at)));
}

/** @param {Api.lobby.Sanction} sanction */
function sanctionLines(sanction) {
  const { kind, reason, undoneAt, undoReason } = sanction;
  const [title, why] = [sanctionTitle(sanction), undoneAt ? undoReason : reason];
  const isNameless = kind === "SANCTION_KIND_RENAME" && !undoneAt;
  return [
    h("b", undoneAt ? `${t("Undone")}: ${title}` : title),
    why && h("blockquote", h("bdi", why)),
    isNameless && h("p", t("You can choose another name in your profile.")),
  ];
}

/** @param {Api.lobby.Correction} correction */
function correctionLines({ matchIds, ratings, undone }) {
  const n = matchIds.length;
  if (undone) {
    const words = t("The voiding of {n} {n|match|matches} of yours was undone.", { n });
    return [h("b", t("Your matches count again")), h("p", words)];
  }
  const hasRisen = ratings.some(({ before, after = 0 }) => after > before);
  return [
    h("b", hasRisen ? t("You have your rating back") : t("{n} {n|match|matches} voided", { n })),
    h(
      "p",
      t("Someone played unfairly in {n} {n|match|matches} of yours, which now count for nothing.", {
        n,
      }),
    ),
    ratings.map(({ game, seats, before, after }) =>
      h(
        "p.gain",
        `${titleOf({ game })} · ${t("{n} {n|player|players}", { n: seats })}`,
        after === undefined ? h("b", t("Starts afresh")) : ratingChange({ before, after }),
      ),
    ),
  ];
}
