/** Where a tournament stands for this player: the countdown, and what they can do. */

import { isOver, mustCheckIn } from "../../sdk/waiting.js";
import { agrees } from "../account/asking.js";
import { call } from "../api/calls.js";
import { dateAndTime, t } from "../i18n.js";
import { isLive, remember } from "../lobby/seats.js";
import { go, repeatUntil } from "../router.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { describeState } from "./headings.js";

const DAY_SECONDS = 86_400;
const LEAVE = t("Leave the tournament");

/** Counts down by the server's clock, as the device's may be wrong. */
export class Countdown {
  element = h("div.countdown", { role: "timer" });
  #label = "";
  #overdue = "";
  #endsAt = 0;

  /** @param {AbortSignal} left */
  constructor(left) {
    repeatUntil(left, 250, () => this.#draw());
  }

  /** @param {Api.lobby.Tournament} tournament */
  set({ heading, now }) {
    const isPlaying = heading.state === "TOURNAMENT_STATE_PLAYING";
    this.#endsAt = Date.now() + Date.parse(heading.nextAt) - Date.parse(now);
    this.#label = isPlaying
      ? t("Time left in the round")
      : t("Round {n} begins in", { n: heading.round + 1 });
    this.#overdue = isPlaying ? t("Time ran out") : t("Waiting for players");
    this.element.hidden = isOver(heading);
    this.#draw();
  }

  #draw() {
    const seconds = Math.max(0, Math.ceil((this.#endsAt - Date.now()) / 1000));
    const days = Math.floor(seconds / DAY_SECONDS);
    const clock = new Date(seconds * 1000)
      .toISOString()
      .slice(11, 19)
      .replace(/^(00:)?0?/, "");
    const label = this.#endsAt < Date.now() - 2000 ? this.#overdue : this.#label;
    const figure = days ? t("{n} {n|day|days}", { n: Math.round(seconds / DAY_SECONDS) }) : clock;
    if (this.element.textContent === label + figure) return;
    this.element.replaceChildren(h("small", label), h("b", figure));
  }
}

/** @param {Api.lobby.Tournament} tournament */
export const isIn = ({ entry }) => /_(ENTERED|CHECKED_IN|ABSENT)$/.test(entry);

/** @param {Api.lobby.TournamentHeading} heading */
export const takesEntries = (heading) => !isOver(heading) && heading.round < heading.plan.rounds;

/** @param {Api.lobby.Tournament} tournament */
function ownStatus(tournament) {
  const { heading, entry, own, assignment, podium, hasTrophies } = tournament;
  const outcome = own?.rounds[heading.round - 1]?.outcome;
  if (entry === "ENTRY_STATE_REMOVED") return t("You have been removed from this tournament.");
  if (heading.state === "TOURNAMENT_STATE_FINISHED" && own?.place) {
    const isOnPodium = podium.some((side) => side.place === own.place);
    const trophy = hasTrophies
      ? t("The trophy is on your profile.")
      : t("A trophy takes at least four players or pairs.");
    return [t("You took place {n}.", { n: own.place }), isOnPodium && trophy]
      .filter(Boolean)
      .join(" ");
  }
  if (isOver(heading)) return "";
  if (isLive(assignment)) return t("Your match is still going on.");
  if (!takesEntries(heading)) return isIn(tournament) ? t("Waiting for the last tables.") : "";
  if (entry === "ENTRY_STATE_ABSENT")
    return t("You missed a match. Check in to play the next round.");
  if (mustCheckIn(tournament)) return t("Check in, or you will not be seated.");
  if (entry === "ENTRY_STATE_ENTERED") {
    return t(
      "You have entered. Come back to check in during the last 15 minutes before the start.",
    );
  }
  if (entry === "ENTRY_STATE_CHECKED_IN") {
    return outcome === "ROUND_OUTCOME_BYE" && heading.state === "TOURNAMENT_STATE_PLAYING"
      ? t("You have a bye this round.")
      : t("You are checked in, and will be taken to your table.");
  }
  return heading.round ? t("You can join from the next round. Missed rounds score nothing.") : "";
}

/** @param {Api.lobby.Tournament} tournament */
function ownActions(tournament) {
  const { heading, entry, assignment, own } = tournament;
  if (isOver(heading) || entry === "ENTRY_STATE_REMOVED") return [];
  const request = { tournament: heading.code };
  const enter = () => call("lobby.TournamentService/EnterTournament", request);
  async function withdraw() {
    const costs = [
      isLive(assignment) ? t("You will leave your match for good, and score nothing for it.") : "",
      t("Your points stay, and you can come back until the last round begins."),
    ];
    if (own?.place && !(await agrees(LEAVE, costs, LEAVE, "danger"))) return;
    await call("lobby.TournamentService/WithdrawFromTournament", request);
  }
  const primary = { class: "primary" };
  const isPlaying = isLive(assignment);
  return [
    isPlaying && button(t("To your table"), () => go(remember(assignment)), primary),
    mustCheckIn(tournament) && button(t("Check in"), enter, primary),
    takesEntries(heading) && !isIn(tournament) && button(t("Enter"), enter, primary),
    isIn(tournament) && (takesEntries(heading) || isPlaying) && button(LEAVE, withdraw),
  ].filter(Boolean);
}

/**
 * @param {Api.lobby.Tournament} tournament
 * @param {Countdown} countdown
 * @param {HTMLElement} status Stays the same element, so that a screen reader hears it change.
 */
export function statusCard(tournament, countdown, status) {
  const { heading } = tournament;
  const [words, actions] = [ownStatus(tournament), ownActions(tournament)];
  if (status.textContent !== words) status.textContent = words;
  countdown.set(tournament);
  const start = heading.state === "TOURNAMENT_STATE_CHECK_IN" && dateAndTime(heading.nextAt);
  return [
    h("h2", describeState(heading), start && h("small", t("Starts {when}", { when: start }))),
    countdown.element,
    status,
    actions.length > 0 && h("div.actions", actions),
  ];
}
