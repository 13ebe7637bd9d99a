/** Rows for what the player can go back to. */

import { call } from "../api/calls.js";
import { describeRules } from "../games/describing.js";
import { sidesOf } from "../games/drawings.js";
import { titleOf } from "../games/terms.js";
import { dateAndTime, figure, t } from "../i18n.js";
import { go } from "../router.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadInto } from "../ui/failure.js";
import { icon } from "../ui/icons.js";
import { modeOf } from "../ui/words.js";
import { remember } from "./seats.js";

/** @import { Child } from "../ui/dom.js" */

/**
 * @param {Api.game.Rules} rules
 * @param {string} detail
 * @param {() => string} path
 * @param {{state?: Child, action?: Child}} more
 */
export function resumable(rules, detail, path, { state, action } = {}) {
  return h(
    "li.row",
    h("span.tile", { "data-game": rules.game }, icon("cards")),
    h("div.grow", h("b", titleOf(rules)), h("small", `${detail} · ${describeRules(rules)}`), state),
    button(t("Continue"), () => go(path()), { class: "small primary" }),
    action,
  );
}

/** @param {Api.lobby.Assignment} seat */
const viewOf = async ({ matchId }) =>
  (await call("table.TableService/GetView", { matchId })).update.view;

/**
 * @param {Api.lobby.Assignment} seat
 * @param {() => void} discarded
 */
export function matchRow(seat, discarded) {
  const { setup, startedAt, roomId } = seat;
  const score = h("div.progress", "\u00a0");
  // Each score has table load its match, so a long list asks only for those in sight.
  const sight = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    loadInto(score, async () => describeProgress(await viewOf(seat)));
  });
  sight.observe(score);
  async function end() {
    const [view, { discard }] = await Promise.all([viewOf(seat), import("../table/leaving.js")]);
    remember(seat);
    if (await discard(view, roomId)) discarded();
  }
  const detail = [modeOf(setup), startedAt && dateAndTime(startedAt)].filter(Boolean);
  const action = iconButton("close", t("Discard the match"), end);
  return resumable(setup.rules, detail.join(" · "), () => remember(seat), { state: score, action });
}

/** @param {Api.table.View} view */
function describeProgress({ table, deal, totals }) {
  const { seat = 0, dealCount: count, setup } = table;
  const others = sidesOf(setup.rules).filter((side) => !side.includes(seat));
  const score = t("You {own}, against {others}", {
    own: figure(totals[seat]),
    others: others.map(([each]) => figure(totals[each])).join(", "),
  });
  const n = deal.number + 1;
  return `${count ? t("Deal {n} of {count}", { n, count }) : t("Deal {n}", { n })} · ${score}`;
}
