import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { houseRuleChips } from "../games/describing.js";
import { t } from "../i18n.js";
import { challengeButton, isDaily } from "../lobby/duplicate.js";
import { showFairness } from "../replay/fairness-dialog.js";
import { framesOf } from "../replay/frames.js";
import { frameInAddress, keepAddress, moveAt, seatInAddress } from "../replay/place.js";
import { Player } from "../replay/player.js";
import { frameBefore, lessonAt, reviewPanel } from "../replay/review.js";
import { passOn, shareMatch } from "../replay/share.js";
import { go, redirect } from "../router.js";
import { pointAt } from "../table/hint.js";
import { TableLayout } from "../table/layout.js";
import { narrateInFull } from "../table/narration.js";
import { scoreSheet } from "../table/sheet.js";
import { emptyBoard, Stage } from "../table/stage.js";
import { describeEnding, describeUpset, describeVoid, standings } from "../table/verdict.js";
import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { matchReport } from "../ui/match-report.js";

/** @type {import("../router.js").Screen} */
export async function replay(matchId, left) {
  const { match } = await call("replay.ReplayService/GetMatch", { matchId });
  const { setup } = match.summary;
  if (match.sealed && isDaily(setup)) {
    const { dailyPath } = await import("../daily/days.js");
    redirect(dailyPath(setup.rules.game, setup.contest.id));
    return h("div");
  }
  const ownSeat = setup.seats.findIndex((occupant) => occupant.playerId === myId());
  const wanted = seatInAddress() ?? ownSeat;
  const viewpoint = { seat: wanted in setup.seats ? wanted : 0, openCards: true };
  const { steps } = await call("replay.ReplayService/GetReplay", { matchId, viewpoint });
  return viewer({ match, steps, path: `replay/${matchId}`, matchId, ownSeat }, left);
}

/** In the console, whose addresses are of no use to anyone else. @type {import("../router.js").Screen} */
export async function replayForStaff(matchId, left) {
  const viewpoint = { seat: seatInAddress() ?? 0, openCards: true };
  const [{ match }, { steps }] = await Promise.all([
    call("replay.ReplayService/GetMatch", { matchId }),
    call("replay.ReplayService/GetReplay", { matchId, viewpoint }),
  ]);
  return viewer(
    { match, steps, path: `replay/${matchId}`, matchId, ownSeat: -1, mayShare: false },
    left,
  );
}

/** Where a player's link leads. It shows everyone the same. @type {import("../router.js").Screen} */
export async function shared(code, left) {
  const request = { code, seat: seatInAddress() };
  const { match, steps } = await call("replay.ReplayService/GetSharedReplay", request);
  return viewer({ match, steps, path: `shared/${code}`, matchId: "", ownSeat: -1 }, left);
}

/**
 * @param {object} source
 * @param {Api.replay.Match} source.match
 * @param {Api.replay.Step[]} source.steps
 * @param {string} source.path Its address, up to the seat.
 * @param {string} source.matchId Empty if the viewer may not ask for more of the match.
 * @param {number} source.ownSeat Or -1.
 * @param {boolean} [source.mayShare]
 * @param {AbortSignal} left
 */
function viewer({ match, steps, path, matchId, ownSeat, mayShare = true }, left) {
  const { setup } = match.summary;
  const frames = framesOf(steps);
  const [{ view: first }] = frames;
  const { seat = 0 } = first.table;

  const move = () => moveAt(frames, player.position.value);
  const address = (from = seat) => `${path}/${from}/${move()}`;
  const turnTable = () => redirect(address((seat + 1) % setup.seats.length));
  const share = () =>
    ownSeat < 0 ? passOn(address()) : shareMatch(matchId, { seat, move: move() });
  /** @type {Player} */
  const player = new Player(frames, left, [
    steps[0].hands.length > 0 && iconButton("eye", t("See from the next seat"), turnTable),
    mayShare && iconButton("link", t("Share"), share),
  ]);
  player.seek(frameInAddress(frames));
  keepAddress(player.position, address, left);

  const stage = new Stage(first, emptyBoard(setup.rules));
  const caption = h("div.prompt", { "aria-live": "polite" });
  const layout = new TableLayout(setup.rules, stage.element);
  layout.back = () => go(matchId ? "history" : "");
  const lesson = h("div.lesson", { "aria-live": "polite" });
  stage.element.append(caption, lesson);
  layout.column.append(player.element);
  const fairness = iconButton("shield", t("Were the deals fair?"), () => showFairness(first.table));
  if (matchId) layout.addTool(fairness);
  const { view: last } = frames[frames.length - 1];
  const sheet = scoreSheet(last);
  const scrolled = h("div.scrolls", { tabindex: 0 }, sheet);
  layout.addSection("sheet", t("Score sheet"), [houseRuleChips(setup.rules), scrolled]);
  const remarks = [describeVoid(match), describeEnding(match.summary), describeUpset(last)];
  const verdict = h(
    "div.scrolls.stack",
    { tabindex: 0 },
    remarks.map((remark) => remark && h("p.fate", remark)),
    standings(setup, match.summary, match.totals, ownSeat),
    ownSeat >= 0 && [matchReport(matchId), challengeButton(setup, match.summary)],
  );
  layout.addSection("trophy", t("Result"), verdict);
  /** @param {Api.ai.Decision} decision */
  function visit(decision) {
    layout.closeDrawer();
    player.seek(frameBefore(frames, decision));
    pointAt(stage.element, decision.best.move);
    fill(lesson, lessonAt(matchId, decision));
  }
  if (ownSeat === seat)
    layout.addSection("bulb", t("Review"), reviewPanel(matchId, ownSeat, visit, left));

  player.position.watch((position) => {
    const { view, hands, events } = frames[position];
    stage.show(view, hands);
    fill(lesson);
    layout.showProgress(view, t("Replay"));
    sheet.querySelectorAll("tbody tr").forEach((line, number) => {
      const current = number === view.deal.number;
      if (current && line.ariaCurrent === "false") line.scrollIntoView({ block: "center" });
      line.ariaCurrent = String(current);
    });
    const words = events.map((event) => narrateInFull(event, setup)).join(" ");
    fill(caption, words.trim() && h("p.pill", { tabindex: 0 }, words));
  });
  return layout.element;
}
