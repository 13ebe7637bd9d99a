/** The form in which a moderator decides. */

import { completes } from "../js/account/asking.js";
import { sanctionTitle } from "../js/account/ruling-words.js";
import { call } from "../js/api/calls.js";
import { newId, Refusal } from "../js/api/transport.js";
import { t } from "../js/i18n.js";
import { showAgain } from "../js/router.js";
import { button, form } from "../js/ui/controls.js";
import { h } from "../js/ui/dom.js";
import { nameOf } from "../js/ui/person.js";
import { toast } from "../js/ui/toast.js";
import { checkbox, select } from "./parts.js";
import { reasonField } from "./sanctions.js";
import { chooseMatches, effectsOfVoiding } from "./voiding.js";

/** @typedef {Api.lobby.SanctionKind} Kind */

const DAY = 86_400;
/** @type {[string, string][]} */
const TERMS = [
  ["3600s", t("1 hour")],
  [`${DAY}s`, t("1 day")],
  [`${7 * DAY}s`, t("7 days")],
  [`${30 * DAY}s`, t("30 days")],
  [`${365 * DAY}s`, t("1 year")],
  ["", t("for good")],
];
/** @type {[Kind, string][]} */
const MEASURES = [
  ["SANCTION_KIND_WARNING", t("Warn")],
  ["SANCTION_KIND_MUTE", t("Mute chat and voice")],
  ["SANCTION_KIND_RENAME", t("Take the name away")],
  ["SANCTION_KIND_BAN", t("Ban")],
  ["SANCTION_KIND_VOID", t("Void matches")],
];
const VOID = "SANCTION_KIND_VOID";

export class Decision {
  /** So that a look at a replay loses nothing. @type {Map<string, Decision>} */
  static #drafts = new Map();

  #playerId;
  #isDeleted = false;
  /** The numbers of reports and the ids of flags. @type {(number | string)[]} */
  #open = [];
  #leftOpen = new Set();
  /** @type {Set<Kind>} */
  #kinds = new Set();
  /** @type {Partial<Record<Kind, string>>} */
  #terms = { SANCTION_KIND_MUTE: `${DAY}s`, SANCTION_KIND_BAN: `${7 * DAY}s` };
  /** @type {string[]} */
  #matchIds = [];
  /** @type {string[]} */
  #inEvidence = [];
  #reason = "";

  /**
   * @param {Api.lobby.GetDossierResponse} dossier
   * @param {{id: number | string}[]} open
   */
  static about({ profile, flags }, open) {
    const draft = Decision.#drafts.get(profile.playerId) ?? new Decision(profile.playerId);
    Decision.#drafts.set(profile.playerId, draft);
    draft.#isDeleted = profile.deleted;
    draft.#open = open.map(({ id }) => id);
    draft.#inEvidence = flags.flatMap((flag) => flag.evidence.matchIds);
    return draft;
  }

  /** @param {string} playerId */
  constructor(playerId) {
    this.#playerId = playerId;
  }

  /** @param {number | string} id */
  closes(id) {
    return !this.#leftOpen.has(id);
  }

  /** @type {(id: number | string, closes: boolean) => void} */
  close(id, closes) {
    if (closes) this.#leftOpen.delete(id);
    else this.#leftOpen.add(id);
  }

  form() {
    const offered = MEASURES.filter(([kind]) => !this.#isDeleted || kind === VOID);
    const reason = reasonField();
    const input = /** @type {HTMLInputElement} */ (reason.querySelector("input"));
    input.value = this.#reason;
    input.oninput = () => (this.#reason = input.value);
    const rows = offered.map(([kind, label]) => this.#measureRow(kind, label));
    const measures = () => offered.map(([kind]) => kind).filter((kind) => this.#kinds.has(kind));
    const element = form([h("div.measures", rows), reason], t("Apply"), () =>
      measures().length ? this.#confirm(measures()) : toast(t("Choose a measure first.")),
    );
    const dismiss = () =>
      this.#closing().length ? this.#confirm([]) : toast(t("Tick a report first."));
    if (this.#open.length) element.append(button(t("Dismiss with no measure"), dismiss));
    return element;
  }

  /** @type {(kind: Kind, label: string) => HTMLElement} */
  #measureRow(kind, label) {
    const tick = checkbox(label, this.#kinds.has(kind), (on) => {
      if (!on) return this.#kinds.delete(kind);
      this.#kinds.add(kind);
      if (kind === VOID && !this.#matchIds.length) choose();
    });
    /** @param {boolean} on */
    const setTick = (on) => {
      /** @type {HTMLInputElement} */ (tick.firstChild).checked = on;
      if (on) this.#kinds.add(kind);
      else this.#kinds.delete(kind);
    };
    const count = () => t("{n} {n|match|matches}", { n: this.#matchIds.length });
    const choose = async () => {
      this.#matchIds = await chooseMatches(this.#playerId, this.#matchIds, this.#inEvidence);
      setTick(this.#matchIds.length > 0);
      chooser.textContent = count();
    };
    const chooser = button(count(), choose, { class: "small" });
    const term = select(`${label}: ${t("Period")}`, TERMS, this.#terms[kind] ?? "");
    term.onchange = () => {
      this.#terms[kind] = term.value;
      setTick(true);
    };
    return h("div.measure", tick, kind in this.#terms && term, kind === VOID && chooser);
  }

  #closing() {
    return this.#open.filter((id) => this.closes(id));
  }

  /** @param {Kind[]} kinds */
  async #confirm(kinds) {
    const [playerId, closing] = [this.#playerId, this.#closing()];
    const measures = kinds.map((kind) => ({
      kind,
      duration: this.#terms[kind] || undefined,
      matchIds: kind === VOID ? this.#matchIds : [],
    }));
    const request = {
      requestId: newId(),
      playerId,
      reports: closing.filter((id) => typeof id === "number"),
      flagIds: closing.filter((id) => typeof id === "string"),
      measures,
      reason: this.#reason,
    };
    const lines = measures.map(({ kind, duration, matchIds }) => {
      const until = duration && new Date(Date.now() + 1000 * Number.parseInt(duration, 10));
      return h("li", h("b", sanctionTitle({ kind, until: until ? until.toJSON() : "", matchIds })));
    });
    let wasSent = false;
    await completes(t("Decision"), (done, cancel) => [
      h("p.inline", nameOf({ playerId })),
      kinds.length ? [h("ul", lines), h("blockquote", h("bdi", this.#reason))] : null,
      kinds.includes(VOID) && effectsOfVoiding(playerId, this.#matchIds),
      closing.length > 0 &&
        h("p", t("Reports and flags that it closes: {n}", { n: closing.length })),
      !kinds.length && h("p", t("Nobody is told.")),
      h(
        "div.actions",
        button(t("Cancel"), cancel),
        button(t("Confirm"), () => (wasSent = true) && this.#send(request, done), {
          class: "danger",
        }),
      ),
    ]);
    // Even a call that failed may have taken effect.
    if (wasSent) showAgain();
  }

  /**
   * @param {Api.Draft<Api.lobby.DecideRequest>} request
   * @param {() => void} done
   */
  async #send(request, done) {
    try {
      await call("lobby.ModerationAdminService/Decide", request);
    } catch (error) {
      if (error instanceof Refusal && ["ABORTED", "NOT_FOUND"].includes(error.code)) {
        // The case has changed, and needs another look.
        this.#kinds.clear();
        done();
      }
      throw error;
    }
    Decision.#drafts.delete(this.#playerId);
    done();
    toast(t("Decided."), h("a.button.small.primary", { href: "#/queue" }, t("Reports")));
  }
}
