import { call, follow } from "../api/calls.js";
import { cardBack } from "../art/cards.js";
import { describeRules } from "../games/describing.js";
import { titleOf } from "../games/terms.js";
import { locale, t } from "../i18n.js";
import { queueUnlessCostly } from "../lobby/costs.js";
import { isLive, lastWish, remember } from "../lobby/seats.js";
import { CALLED_OFF } from "../lobby/summons.js";
import { redirect, repeatUntil, showAgain } from "../router.js";
import { button } from "../ui/controls.js";
import { fill, h, range } from "../ui/dom.js";
import { failure } from "../ui/failure.js";
import { nameWithMenu } from "../ui/person.js";

/** @type {Record<string, string>} */
const WAIT_REASONS = {
  WAIT_REASON_PARTNER_NOT_QUEUED: t("Waiting for your partner to accept."),
  WAIT_REASON_PARTNER_CHOSE_OTHERWISE: t("Your partner has chosen another length."),
  WAIT_REASON_PARTNER_OFFLINE: t("Your partner is offline."),
  WAIT_REASON_PARTNER_MUST_WAIT: t("Your partner must wait before queueing again."),
  WAIT_REASON_NOT_FRIENDS: t("You can only do that with a friend."),
  WAIT_REASON_SERVER_FULL: t("The server is full. Try again in a moment."),
};

/** @type {Record<string, string>} */
const DEEDS = {
  FATE_LEFT: t("You left a ranked match."),
  FATE_NEVER_CAME: t("You did not come to a ranked match."),
  FATE_STALLED: t("You kept a ranked match waiting without playing."),
};

/** @type {import("../router.js").Screen} */
export async function queue(_, left) {
  const page = h("div.page.narrow");
  const search = searchCard(async () => receive(await call("lobby.MatchmakingService/LeaveQueue")));
  let tick = search.tick;

  /** @param {{status: Api.lobby.QueueStatus}} news */
  function receive({ status }) {
    if (left.aborted) return;
    if (isLive(status.assignment)) return redirect(remember(status.assignment));
    const isQueued = status.state !== "QUEUE_STATE_NOT_QUEUED";
    if (!isQueued && !status.strikes?.waitUntil) return redirect("");
    // A match that has ended is listed until the lobby hears of it, and may then send us back here.
    const card = isQueued ? search : waitCard(status.strikes);
    if (isQueued) search.show(status);
    if (!card.element.parentNode) fill(page, card.element);
    tick = card.tick;
    tick();
  }

  receive(await call("lobby.MatchmakingService/GetQueue"));
  follow(
    "lobby.MatchmakingService/WatchQueue",
    { open: (stream) => stream.send({}), receive },
    left,
  ).catch((refusal) => fill(page, failure(refusal, showAgain)));
  repeatUntil(left, 1000, () => tick());
  return page;
}

/** @param {string} timestamp */
const secondsUntil = (timestamp) => Math.ceil((Date.parse(timestamp) - Date.now()) / 1000);

/** @param {Api.lobby.Strikes} strikes */
function warning({ nextWait }) {
  const n = Number.parseFloat(nextWait) / 60;
  return t("Leave or miss another match, and you will wait {n} min to queue.", { n });
}

/** @param {() => unknown} cancel */
function searchCard(cancel) {
  const rules = h("p");
  const partner = h("p");
  const sentBack = h("p.pill.gold", { role: "status", hidden: true }, CALLED_OFF);
  const why = h("p.quiet", { role: "status" });
  const bots = h("p.quiet");
  const strikes = h("p.quiet");
  const element = h(
    "section.game.searching",
    h(
      "div.shuffling",
      range(3).map((index) => cardBack({ "--index": index })),
    ),
    h("h1", t("Finding a match")),
    rules,
    partner,
    sentBack,
    why,
    bots,
    strikes,
    button(t("Cancel"), cancel),
  );
  let botsAt = "";
  return {
    element,
    /** @param {Api.lobby.QueueStatus} status */
    show(status) {
      element.dataset.game = status.rules.game;
      rules.textContent = `${titleOf(status.rules)} · ${describeRules(status.rules)}`;
      partner.hidden = !status.partnerId;
      fill(partner, t("Partner"), ": ", nameWithMenu({ playerId: status.partnerId }));
      sentBack.hidden = !status.calledOffMatchId;
      why.textContent =
        WAIT_REASONS[status.waitReason] ?? t("Looking for players of your strength.");
      strikes.textContent = status.strikes ? warning(status.strikes) : "";
      botsAt = status.botsAt;
    },
    tick() {
      const n = secondsUntil(botsAt);
      bots.textContent = n > 0 ? t("Bots may fill the table in {n} s.", { n }) : "";
    },
  };
}

/** @param {Api.lobby.Strikes} strikes */
function waitCard(strikes) {
  const { count, latest, waitUntil } = strikes;
  const time = new Date(waitUntil).toLocaleTimeString(locale, { timeStyle: "short" });
  const clock = h("p.code", { role: "timer" });
  const again = button(t("Find a match"), () => queueUnlessCostly(lastWish.value), {
    class: "primary",
    hidden: !lastWish.value.rules,
  });
  const element = h(
    "section.game.searching",
    h("h1", t("You can queue again at {time}", { time })),
    clock,
    h(
      "p",
      DEEDS[latest],
      " ",
      t("You have left or missed {n} {n|match|matches} in the last 24 hours.", { n: count }),
    ),
    h("p.quiet", warning(strikes)),
    h("p.quiet", t("Bots and friends will play with you meanwhile.")),
    h("div.actions", again, h("a.button", { href: "#/" }, t("Home"))),
  );
  function tick() {
    const seconds = Math.max(0, secondsUntil(waitUntil));
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    again.disabled = seconds > 0;
  }
  return { element, tick };
}
