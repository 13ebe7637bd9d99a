import { call, follow } from "../api/calls.js";
import { cardBack } from "../art/cards.js";
import { t } from "../i18n.js";
import { isLive, remember } from "../lobby/seats.js";
import { redirect } from "../router.js";
import { button } from "../ui/controls.js";
import { h, range } from "../ui/dom.js";
import { describeRules, GAMES } from "../ui/words.js";

/** @type {Record<string, string>} */
const WAIT_REASONS = {
  WAIT_REASON_PARTNER_NOT_QUEUED: t("Waiting for your partner to accept."),
  WAIT_REASON_PARTNER_CHOSE_OTHERWISE: t("Your partner has chosen another length."),
  WAIT_REASON_PARTNER_OFFLINE: t("Your partner is offline."),
  WAIT_REASON_NOT_FRIENDS: t("You can only do that with a friend."),
  WAIT_REASON_SERVER_FULL: t("The server is full. Try again in a moment."),
};

/** @type {import("../router.js").Screen} */
export async function queue(_, left) {
  const rules = h("p");
  const why = h("p.quiet", { role: "status" });
  const bots = h("p.quiet");
  const cancel = async () => receive(await call("lobby.MatchmakingService/LeaveQueue"));
  const card = h(
    "section.game.searching",
    h(
      "div.shuffling",
      range(3).map((index) => cardBack({ "--index": index })),
    ),
    h("h1", t("Finding a match")),
    rules,
    why,
    bots,
    button(t("Cancel"), cancel),
  );

  let botsAt = 0;
  function tick() {
    const n = Math.ceil((botsAt - Date.now()) / 1000);
    bots.textContent = n > 0 ? t("Bots may fill the table in {n} s.", { n }) : "";
  }
  /** @param {{status: Api.lobby.QueueStatus}} news */
  function receive({ status }) {
    if (left.aborted) return;
    if (isLive(status.assignment)) return redirect(remember(status.assignment));
    if (status.state === "QUEUE_STATE_NOT_QUEUED" || status.assignment) return redirect("");
    card.dataset.game = status.rules.game;
    rules.textContent = `${GAMES[status.rules.game]} · ${describeRules(status.rules)}`;
    why.textContent = WAIT_REASONS[status.waitReason] ?? t("Looking for players of your strength.");
    botsAt = Date.parse(status.botsAt);
    tick();
  }

  receive(await call("lobby.MatchmakingService/GetQueue"));
  follow(
    "lobby.MatchmakingService/WatchQueue",
    { open: (stream) => stream.send({}), receive },
    left,
  );
  const timer = setInterval(() => (left.aborted ? clearInterval(timer) : tick()), 1000);
  return h("div.page.narrow", card);
}
