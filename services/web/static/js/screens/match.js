import { MatchLink } from "../api/match-link.js";
import { houseRuleChips } from "../games/describing.js";
import { t } from "../i18n.js";
import { inTournament } from "../lobby/costs.js";
import { isDuplicate } from "../lobby/duplicate.js";
import { isGuided } from "../lobby/guided.js";
import { findSeat, takeRequested } from "../lobby/seats.js";
import { currentRoute, readdress, redirect, showAgain } from "../router.js";
import { Game } from "../table/game.js";
import { showHint } from "../table/hint.js";
import { TableLayout } from "../table/layout.js";
import { offerToLeave, tellOfAbsences } from "../table/leaving.js";
import { scoreSheet } from "../table/sheet.js";
import { emptyBoard } from "../table/stage.js";
import { addTalk } from "../talk/at-table.js";
import { connectionStatus } from "../ui/connection.js";
import { button, iconButton, notice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { explain } from "../ui/refusals.js";
import { linkToShare } from "../ui/sharing.js";

/** @typedef {{board: HTMLElement, layout: TableLayout}} Table */

/** @param {Api.game.Rules} rules */
function emptyTable(rules) {
  const board = emptyBoard(rules);
  return { board, layout: new TableLayout(rules, board) };
}

/**
 * With no id, it is the table of the solo match that the lobby is making.
 * @type {import("../router.js").Screen}
 */
export async function match(matchId, left) {
  if (matchId) return sitDown(matchId, emptyTable, left);
  const requested = takeRequested();
  if (!requested) {
    redirect("");
    return h("div");
  }
  const table = emptyTable(requested.rules);
  table.board.ariaBusy = "true";
  requested.path
    .then((path) => {
      if (left.aborted) return;
      readdress(path);
      return sitDown(currentRoute().id, () => table, left);
    })
    .catch((refusal) => {
      if (!left.aborted) redirect("");
      throw refusal;
    });
  return table.layout.element;
}

/**
 * Gives the table once the first update is on it.
 * @param {string} matchId
 * @param {(rules: Api.game.Rules) => Table} tableFor
 * @param {AbortSignal} left
 */
async function sitDown(matchId, tableFor, left) {
  const seat = await findSeat(matchId);
  /** @type {PromiseWithResolvers<HTMLElement>} */
  const opened = Promise.withResolvers();
  /** @type {Game | undefined} */
  let game;
  const link = new MatchLink(matchId, seat?.ticket, (update) => {
    if (!game) {
      const { board, layout } = tableFor(update.view.table.setup.rules);
      game = new Game(update.view, board, link, left);
      furnish(layout, game, seat?.roomId ?? "", left);
      board.append(connectionStatus(link.connected));
      board.ariaBusy = null;
      opened.resolve(layout.element);
    }
    game.director.add(update);
  });
  link.run(left).catch((refusal) => {
    opened.reject(refusal);
    link.connected.set(true);
    const problem = notice("alert", explain(refusal), button(t("Try again"), showAgain));
    game?.stage.element.append(h("div.banner", { role: "alert" }, problem));
  });
  return opened.promise;
}

/**
 * @param {TableLayout} layout
 * @param {Game} game
 * @param {string} roomId
 * @param {AbortSignal} left
 */
function furnish(layout, game, roomId, left) {
  const { setup, seat } = game.view.value.table;
  const playing = seat !== undefined;
  if (playing) layout.back = () => offerToLeave(game.view.value, roomId);
  tellOfAbsences(game.view);

  const lastTrick = iconButton("undo", t("Last trick"), () => game.showLastTrick());
  const sheet = h("div.scrolls", { tabindex: 0 });
  const hint = iconButton("bulb", t("Hint"), () => showHint(game));
  if (playing && setup.mode === "MODE_SOLO") layout.addTool(hint);
  if (playing && setup.settings.allowSpectators) {
    layout.addTool(iconButton("eye", t("Link for spectators"), () => offerToWatch(setup)));
  }
  layout.addTool(lastTrick);
  layout.addSection("sheet", t("Score sheet"), [houseRuleChips(setup.rules), sheet]);
  let linesShown = -1;
  const showLatest = () => (sheet.scrollTop = linesShown > 0 ? sheet.scrollHeight : 0);
  // A drawer that is closed cannot be scrolled.
  new ResizeObserver(showLatest).observe(sheet);
  game.view.watch((view) => {
    hint.disabled = !view.turn.legal.length;
    lastTrick.disabled = !view.taken.tricks.length && !game.director.lastTrick;
    layout.showProgress(view, playing ? describeRound(setup) : t("Watching"));
    if (view.sheet.length === linesShown) return;
    linesShown = view.sheet.length;
    redraw(sheet, scoreSheet(view));
    showLatest();
  });

  if (playing && setup.mode !== "MODE_SOLO" && !isDuplicate(setup)) {
    addTalk(layout, game.stage, roomId || setup.matchId, left);
  }
  if (playing && isGuided(setup)) {
    import("../table/guide.js").then(({ addGuide }) => addGuide(game, left));
  }
  requestAnimationFrame(() => game.enter());
}

/** @param {Api.game.MatchSetup} setup */
function describeRound(setup) {
  if (!inTournament(setup)) return false;
  const round = t("Round {n}", { n: setup.contest.round });
  const n = Math.ceil((Date.parse(setup.contest.endsAt) - Date.now()) / 60_000);
  return n > 0 ? `${round}, ${t("{n} min left", { n })}` : round;
}

/** @param {Api.game.MatchSetup} setup */
function offerToWatch({ matchId }) {
  openDialog(
    t("Link for spectators"),
    h("p.quiet", t("Anyone with this link can watch. They see no hands and no chat.")),
    linkToShare(`match/${matchId}`, t("Link for spectators")),
  );
}
