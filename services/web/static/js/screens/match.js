import { call } from "../api/calls.js";
import { MatchLink } from "../api/match-link.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { findSeat, note } from "../lobby/seats.js";
import { go, showAgain } from "../router.js";
import { Game } from "../table/game.js";
import { showHint } from "../table/hint.js";
import { TableLayout } from "../table/layout.js";
import { scoreSheet } from "../table/sheet.js";
import { addTalk } from "../talk/at-table.js";
import { button, iconButton, notice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { explain } from "../ui/refusals.js";
import { describeRules } from "../ui/words.js";

/** @type {import("../router.js").Screen} */
export async function match(matchId, left) {
  const seat = await findSeat(matchId);
  /** @type {PromiseWithResolvers<Game>} */
  const opened = Promise.withResolvers();
  /** @type {Game | undefined} */
  let game;
  const link = new MatchLink(matchId, seat?.ticket, (update) => {
    game ??= new Game(update.view, link, left);
    game.director.add(update);
    opened.resolve(game);
  });
  link.run(left).catch((refusal) => {
    opened.reject(refusal);
    const problem = notice("alert", explain(refusal), button(t("Try again"), showAgain));
    game?.stage.element.append(h("div.banner", problem));
  });
  return frame(await opened.promise, link, seat?.roomId ?? "", left);
}

/**
 * @param {Game} game
 * @param {MatchLink} link
 * @param {string} roomId
 * @param {AbortSignal} left
 */
function frame(game, link, roomId, left) {
  const { setup } = game.view.value.table;
  const layout = new TableLayout(setup.rules, game.stage.element, () => {
    if (game.view.value.result) go("");
    else offerToLeave(setup, roomId);
  });

  const lastTrick = iconButton("undo", t("Last trick"), () => game.showLastTrick());
  const sheet = h("div.scrolls", { tabindex: 0 });
  const hint = iconButton("bulb", t("Hint"), () => showHint(game));
  if (setup.mode === "MODE_SOLO") layout.addTool(hint);
  layout.addTool(lastTrick);
  layout.addSection("sheet", t("Score sheet"), sheet);
  let linesShown = -1;
  game.view.watch((view) => {
    hint.disabled = !view.turn.legal.length;
    lastTrick.disabled = !view.taken.tricks.length;
    const deal = t("Deal {n}", { n: view.deal.number + 1 });
    layout.subtitle.textContent = `${deal} · ${describeRules(setup.rules)}`;
    if (view.sheet.length === linesShown) return;
    linesShown = view.sheet.length;
    fill(sheet, scoreSheet(view));
    sheet.scrollTop = sheet.scrollHeight;
  });

  const status = h("div.connection", { role: "status" });
  link.connected.watch((up) => fill(status, !up && h("p.pill", t("Reconnecting…"))));
  game.stage.element.append(status);

  if (setup.mode !== "MODE_SOLO") {
    addTalk(layout, game.stage, roomId || setup.matchId, left);
  }
  requestAnimationFrame(() => game.enter());
  return layout.element;
}

/**
 * @param {Api.game.MatchSetup} setup
 * @param {string} roomId
 */
function offerToLeave({ matchId, mode }, roomId) {
  const solo = mode === "MODE_SOLO";
  async function leave() {
    await call("table.TableService/Leave", { matchId });
    if (solo) note(matchId, { ended: true });
    if (roomId) await call("lobby.RoomService/LeaveRoom", { roomId }).catch(ignoring());
    go("");
  }
  const consequence = solo
    ? t("You can put this match aside and finish it later.")
    : t("A bot will take your seat. In a ranked match, leaving counts as last place.");
  const dialog = openDialog(
    t("Leave the match?"),
    h("p", consequence),
    h(
      "div.actions",
      solo
        ? button(t("Finish later"), () => go(""), { class: "primary" })
        : button(t("Stay"), () => dialog.close(), { class: "primary" }),
      button(t("Leave"), leave, { class: "danger" }),
    ),
  );
}
