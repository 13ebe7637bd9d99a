/** Joining, muting and leaving the call, and who is in it. */

import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { knownSeat } from "../lobby/seats.js";
import { currentRoute, repeatUntil } from "../router.js";
import { Store } from "../store.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameText } from "../ui/person.js";
import { REASONS } from "../ui/refusals.js";
import { toast } from "../ui/toast.js";
import { VoiceCall } from "./voice-call.js";

const LISTEN_EVERY_MS = 120;

const ongoing = new Store(/** @type {VoiceCall | null} */ (null));

/** A call goes on from a room into its match and back, and ends anywhere else. */
function hangUpIfElsewhere() {
  const { id } = currentRoute();
  if (![id, knownSeat(id)?.roomId].includes(ongoing.value?.tableId ?? id)) ongoing.value?.hangUp();
}
addEventListener("hashchange", hangUpIfElsewhere);
addEventListener("pagehide", () => ongoing.value?.hangUp());

/** @param {Api.voice.Restriction} restriction */
export function explainRestriction(restriction) {
  if (restriction === "RESTRICTION_UNSPECIFIED") return "";
  return REASONS[restriction.replace("RESTRICTION_", "")] ?? t("You may not talk here.");
}

/** @param {string} tableId */
async function join(tableId) {
  if (!isSecureContext) return toast(t("Browsers allow this only over HTTPS."));
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
  if (!microphone) return toast(t("There is no microphone, or the browser may not use it."));
  const voiceCall = new VoiceCall(tableId, microphone, () => ongoing.set(ongoing.value));
  ongoing.set(voiceCall);
  voiceCall.run().finally(() => ongoing.value === voiceCall && ongoing.set(null));
  // The page may have moved on while the browser asked for the microphone.
  hangUpIfElsewhere();
}

/**
 * @param {string} tableId
 * @param {Store<Api.voice.ChatState | null>} chat
 * @param {AbortSignal} left
 */
export function voiceBar(tableId, chat, left) {
  const callers = h("div.callers.grow");
  const controls = h("div.inline");
  let shown = "";

  function draw() {
    const voiceCall = ongoing.value;
    const waiting = (chat.value?.callingPlayerIds ?? []).filter((id) => id !== myId());
    const members = voiceCall?.members() ?? waiting.map((playerId) => ({ playerId, muted: false }));
    fill(callers, members.map(caller));

    const restriction = chat.value ? explainRestriction(chat.value.voice) : "";
    const wanted = voiceCall ? "in the call" : restriction || "out of it";
    if (wanted === shown) return;
    shown = wanted;
    if (voiceCall) redraw(controls, callControls(voiceCall));
    else if (restriction) fill(controls, h("small", restriction));
    else {
      const label = [icon("microphone"), t("Join voice")];
      redraw(
        controls,
        button(label, () => join(tableId), { class: "small" }),
      );
    }
  }
  chat.watch(draw, left);
  ongoing.watch(draw, left);

  repeatUntil(left, LISTEN_EVERY_MS, markSpeakers);
  return h("div.voice", callers, controls);
}

/** @param {{playerId: string, muted: boolean}} member */
function caller({ playerId, muted }) {
  const title = nameText({ playerId }) + (muted ? `: ${t("microphone off")}` : "");
  const portrait = h(
    "div.portrait",
    { role: "img", title },
    avatarOf({ playerId }),
    muted && icon("muted"),
  );
  return h("div", { "data-player": playerId }, portrait);
}

/** @param {VoiceCall} voiceCall */
function callControls(voiceCall) {
  const showMuted = () => {
    fill(mute, icon(voiceCall.muted ? "muted" : "microphone"));
    mute.ariaPressed = String(voiceCall.muted);
  };
  const mute = iconButton("microphone", t("Mute"), () => {
    voiceCall.setMuted(!voiceCall.muted);
    showMuted();
  });
  showMuted();
  return [mute, iconButton("receiver", t("Leave voice"), () => voiceCall.hangUp(), "danger")];
}

/** Lights up every picture of a player who can be heard: at a seat, in a chair, or in the bar. */
function markSpeakers() {
  const speakers = ongoing.value?.speakers() ?? [];
  for (const element of document.querySelectorAll("[data-player]")) {
    element.classList.toggle(
      "speaking",
      speakers.includes(element.getAttribute("data-player") ?? ""),
    );
  }
}
