/** Health, plots and live matches. */

import { call } from "../js/api/calls.js";
import { t } from "../js/i18n.js";
import { Saved } from "../js/store.js";
import { choice, panel } from "../js/ui/controls.js";
import { fill, h } from "../js/ui/dom.js";
import { explain } from "../js/ui/refusals.js";
import { liveMatches } from "./live.js";
import { loaded } from "./parts.js";
import { plot } from "./plot.js";

const SERVICES = ["table", "lobby", "ranking", "replay", "voice"];
const LAGGING_SECONDS = 30;
const PERIODS = {
  hours: { label: t("6 hours"), step: "300s", steps: 72 },
  days: { label: t("2 days"), step: "3600s", steps: 48 },
  weeks: { label: t("2 weeks"), step: "21600s", steps: 56 },
  months: { label: t("3 months"), step: "86400s", steps: 90 },
};
const period = new Saved("console-period", /** @type {keyof typeof PERIODS} */ ("hours"));

/** @type {import("../js/router.js").Screen} */
export function overview(_, left) {
  const again = { seconds: 30, until: left };
  const plots = h("div");
  let shown = new AbortController();
  period.watch(() => {
    shown.abort();
    shown = new AbortController();
    fill(plots, loaded(activity, { seconds: 60, until: AbortSignal.any([left, shown.signal]) }));
  }, left);
  const periods = /** @type {[typeof period.value, string][]} */ (
    Object.entries(PERIODS).map(([key, { label }]) => [key, label])
  );
  return h(
    "div.page.console",
    h("h1", t("Overview")),
    panel(t("Health"), loaded(health, again)),
    panel(
      t("Activity"),
      choice(t("Period"), periods, period.value, (chosen) => period.set(chosen)),
      plots,
    ),
    panel(t("Live matches"), loaded(liveMatches, again)),
  );
}

async function health() {
  const troubles = await Promise.all(SERVICES.map((name) => troubleWith(name).catch(unlessAway)));
  const states = SERVICES.map((service, index) =>
    h("li", { class: troubles[index] ? "down" : "up" }, [
      h("b", service),
      h("small", troubles[index] || t("Working")),
    ]),
  );
  return h("ul.health", states);
}

/** @param {import("../js/api/transport.js").Refusal} refusal */
function unlessAway(refusal) {
  if (refusal.code === "UNAUTHENTICATED") throw refusal;
  return refusal.passing ? t("Does not answer") : explain(refusal);
}

/** @param {string} service */
async function troubleWith(service) {
  const once = { patienceMs: 0 };
  const status = await call("operations.OperationsAdminService/GetStatus", { service }, once);
  const lag = Math.round(Math.max(0, ...status.feeds.map((feed) => feed.lagSeconds)));
  if (status.restoring) return t("Closed for a restore");
  if (status.missing.length) return t("Cannot reach {what}", { what: status.missing.join(", ") });
  if (lag > LAGGING_SECONDS) return t("{n} s behind", { n: lag });
  if (service !== "table") return "";
  const { unownedShards } = await call("table.TableAdminService/GetStatus", {}, once);
  return unownedShards ? t("Some matches have no server") : "";
}

async function activity() {
  const { step, steps: count } = PERIODS[period.value];
  const request = { step, steps: count };
  const { steps, online, queued } = await call("lobby.ModerationAdminService/GetActivity", request);
  /** @param {(step: Api.lobby.Activity) => number | undefined} valueIn */
  const points = (valueIn) => steps.map((each) => ({ at: each.beganAt, value: valueIn(each) }));
  /** @param {"matches" | "seats" | "leavers"} name */
  const sum = (name) => steps.reduce((total, each) => total + each[name], 0);
  return h(
    "div.plots",
    plot(
      t("Players online"),
      t("{n} now", { n: online }),
      points((each) => each.players),
    ),
    plot(
      t("Matches ended"),
      t("{n} in all", { n: sum("matches") }),
      points((each) => each.matches),
    ),
    plot(
      t("Mean wait, in seconds"),
      t("{n} waiting now", { n: queued }),
      points((each) => each.waitSeconds),
    ),
    plot(
      t("Leavers, in per cent"),
      t("{n} of {count}", { n: sum("leavers"), count: sum("seats") }),
      points(({ leavers, seats }) => (seats ? (100 * leavers) / seats : undefined)),
    ),
  );
}
