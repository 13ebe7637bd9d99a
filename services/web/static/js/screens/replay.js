import { call } from "../api/calls.js";
import { myId } from "../api/session.js";
import { houseRuleChips } from "../games/describing.js";
import { t } from "../i18n.js";
import { showFairness } from "../replay/fairness-dialog.js";
import { framesOf } from "../replay/frames.js";
import { Player } from "../replay/player.js";
import { frameBefore, reviewPanel } from "../replay/review.js";
import { go } from "../router.js";
import { pointAt } from "../table/hint.js";
import { TableLayout } from "../table/layout.js";
import { narrate } from "../table/narration.js";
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
  const ownSeat = setup.seats.findIndex((occupant) => occupant.playerId === myId());
  const viewpoint = { seat: Math.max(ownSeat, 0), openCards: true };
  const { steps } = await call("replay.ReplayService/GetReplay", { matchId, viewpoint });
  const frames = framesOf(steps);
  const [{ view: first }] = frames;

  const stage = new Stage(first, emptyBoard(setup.rules));
  const player = new Player(frames, left);
  const caption = h("div.prompt", { "aria-live": "polite" });
  const layout = new TableLayout(setup.rules, stage.element);
  layout.back = () => go("history");
  stage.element.append(caption);
  layout.column.append(player.element);
  layout.addTool(iconButton("shield", t("Were the deals fair?"), () => showFairness(first.table)));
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
    ownSeat >= 0 && matchReport(matchId),
  );
  layout.addSection("trophy", t("Result"), verdict);
  /** @param {Api.ai.Decision} decision */
  function visit(decision) {
    layout.closeDrawer();
    player.seek(frameBefore(frames, decision));
    pointAt(stage.element, decision.best.move);
  }
  if (ownSeat >= 0) layout.addSection("bulb", t("Review"), reviewPanel(matchId, ownSeat, visit));

  player.position.watch((position) => {
    const { view, hands, events } = frames[position];
    stage.show(view, hands);
    layout.showProgress(view, t("Replay"));
    sheet.querySelectorAll("tbody tr").forEach((line, number) => {
      const current = number === view.deal.number;
      if (current && line.ariaCurrent === "false") line.scrollIntoView({ block: "center" });
      line.ariaCurrent = String(current);
    });
    const words = events.map((event) => narrate(event, setup)).join(" ");
    fill(caption, words.trim() && h("p.pill", words));
  });
  return layout.element;
}
