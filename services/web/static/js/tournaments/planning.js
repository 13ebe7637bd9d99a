/** The dialog in which a tournament is made. It offers only what the server accepts. */

import { call } from "../api/calls.js";
import { ignoring, newId } from "../api/transport.js";
import { gameChoices, games } from "../games/terms.js";
import { t } from "../i18n.js";
import { CLOCKS, rulesFor } from "../lobby/options.js";
import { rulesFields } from "../lobby/rules-form.js";
import { go } from "../router.js";
import { Store } from "../store.js";
import { choice, field, form, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, range } from "../ui/dom.js";
import { BOT_LEVELS } from "../ui/words.js";

const MINUTE_MS = 60_000;
const USUAL_NOTICE_MS = 10 * MINUTE_MS;
const MOST_NOTICE_MS = 89 * 24 * 60 * MINUTE_MS;
const MOST_ROUNDS = 15;
const ROUND_MINUTES = [5, 10, 15, 20, 30, 45, 60, 90, 120];
const PAUSE_SECONDS = [15, 30, 60, 120, 300, 600];

/** @param {number} seconds */
export const describeSeconds = (seconds) =>
  seconds < 60 || seconds % 60 ? t("{n} s", { n: seconds }) : t("{n} min", { n: seconds / 60 });

/**
 * As a field of the type "datetime-local" has it.
 * @param {number} ms
 */
const localTime = (ms) =>
  new Date(ms - new Date(ms).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);

/**
 * @param {string} label
 * @param {string} name
 * @param {(readonly [string | number, string | number])[]} options
 * @param {string | number} usual
 */
function select(label, name, options, usual) {
  const items = options.map(([value, text]) =>
    h("option", { value, selected: value === usual }, text),
  );
  return h("label.field", h("span", label), h("select", { name }, items));
}

/** @param {number[]} lengths In seconds. */
const durations = (lengths) =>
  lengths.map((n) => /** @type {const} */ ([`${n}s`, describeSeconds(n)]));

export function planTournament() {
  const wishes = { public: false, duplicate: false, plays: true };
  let draft = new Store(rulesFor(games()[0].game));
  const now = Date.now();
  const start = field(t("Starts at"), {
    name: "start",
    type: "datetime-local",
    value: localTime(now + USUAL_NOTICE_MS),
    max: localTime(now + MOST_NOTICE_MS),
  });
  const startInput = /** @type {HTMLInputElement} */ (start.querySelector("input"));
  const leftOver = /** @type {[string, string][]} */ ([
    ...BOT_LEVELS.map(([level, name]) => [level, `${t("Bots")}: ${name}`]),
    ["", t("A bye")],
  ]);
  const rounds = range(MOST_ROUNDS).map((n) => /** @type {const} */ ([n + 1, n + 1]));
  const roundLimits = durations(ROUND_MINUTES.map((n) => n * 60));
  const course = [
    h(
      "div.plan-fields",
      start,
      select(t("Rounds"), "rounds", rounds, 3),
      select(t("Time for a round"), "roundLimit", roundLimits, "1800s"),
      select(t("Time for a move"), "turnClock", durations(CLOCKS), "20s"),
      select(t("Between rounds"), "pause", durations(PAUSE_SECONDS), "30s"),
      select(t("If a table is short"), "botLevel", leftOver, "BOT_LEVEL_NORMAL"),
    ),
    toggle(t("Duplicate: the same cards at every table"), false, (on) => (wishes.duplicate = on)),
    toggle(t("List it for everyone"), false, (on) => (wishes.public = on)),
    toggle(t("I will play too"), true, (on) => (wishes.plays = on)),
  ];
  const ofGame = h("div.stack");
  /** @param {Api.game.Game} game */
  function choose(game) {
    draft = new Store(rulesFor(game));
    fill(ofGame, rulesFields(draft, course));
  }
  choose(draft.value.game);

  const requestId = newId();
  /** @param {Record<string, string>} values */
  async function create({ name, start, rounds, roundLimit, turnClock, pause, botLevel }) {
    startInput.min = localTime(Date.now());
    if (!startInput.reportValidity()) return;
    const plan = {
      name,
      rules: draft.value,
      settings: { turnClock, allowSpectators: wishes.public && !wishes.duplicate },
      startsAt: new Date(start).toISOString(),
      rounds: Number(rounds),
      roundLimit,
      pause,
      public: wishes.public,
      duplicate: wishes.duplicate,
      byes: !botLevel,
      botLevel: /** @type {Api.game.BotLevel} */ (botLevel || "BOT_LEVEL_NORMAL"),
    };
    const { heading } = await call("lobby.TournamentService/CreateTournament", { requestId, plan });
    const tournament = heading.code;
    // If this fails, the next screen offers it again.
    if (wishes.plays) {
      await call("lobby.TournamentService/EnterTournament", { tournament }).catch(ignoring());
    }
    go(`tournament/${tournament}`);
  }
  const fields = [
    field(t("Name"), { name: "name", required: false, maxlength: 48, autocomplete: "off" }),
    choice(t("Game"), gameChoices(), draft.value.game, choose),
    ofGame,
  ];
  openDialog(t("New tournament"), form(fields, t("Create"), create, "stack terms"));
}
