/** A table's talk: the voice call above, then the messages, and the ways to send one. */

import { call, follow } from "../api/calls.js";
import { myId } from "../api/session.js";
import { newId } from "../api/transport.js";
import { playSound } from "../audio/effects.js";
import { t } from "../i18n.js";
import { Store } from "../store.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { failure } from "../ui/failure.js";
import { icon } from "../ui/icons.js";
import { avatarOf, nameOf, nameWithMenu, openPlayerMenu } from "../ui/person.js";
import { chatOnScreen, silenced } from "./company.js";
import { EMOTES, PHRASES, wordsOf } from "./phrases.js";
import { explainRestriction, voiceBar } from "./voice-bar.js";

const MESSAGES_KEPT = 500;
/** An older message is part of the history, and arrives in silence. */
const FRESH_MS = 10_000;

/**
 * @param {string} tableId
 * @param {AbortSignal} left
 * @param {(message: Api.voice.ChatMessage) => void} [onFresh]
 */
export function talkPanel(tableId, left, onFresh) {
  /** Null while the chat is out of reach. */
  const state = new Store(/** @type {Api.voice.ChatState | null} */ (null));
  const list = h("div", {
    role: "log",
    "aria-label": t("Chat"),
    "data-empty": t("Say hello to the table."),
  });
  let afterNumber = 0;

  /** @param {Api.voice.WatchChatResponse} news */
  function receive({ message, state: changed }) {
    if (changed) state.set(changed);
    if (!message) return;
    afterNumber = message.number;
    list.append(messageRow(message));
    if (list.children.length > MESSAGES_KEPT) list.firstChild?.remove();
    if (silenced.value.includes(message.senderId)) return;
    if (Date.now() - Date.parse(message.sentAt) > FRESH_MS) return;
    if (message.senderId !== myId()) playSound("message");
    onFresh?.(message);
  }
  const broke = () => state.set(null);
  const problem = h("div", { role: "status" });
  function connect() {
    fill(problem);
    follow(
      "voice.ChatService/WatchChat",
      { open: (stream) => stream.send({ tableId, afterNumber }), receive, broke },
      left,
    ).catch((refusal) => {
      broke();
      fill(problem, failure(refusal, connect));
    });
  }
  connect();
  chatOnScreen.set(tableId);
  left.addEventListener("abort", () => chatOnScreen.set(""));

  function sift() {
    for (const row of /** @type {HTMLElement[]} */ ([...list.children])) {
      const { sender = "" } = row.dataset;
      row.hidden = silenced.value.includes(sender);
      if (state.value?.hiddenPlayerIds.includes(sender)) row.remove();
    }
  }
  for (const store of [state, silenced]) store.watch(sift, left);
  const messages = h("div.messages", { tabindex: 0 }, problem, list);
  return h("div.talk", voiceBar(tableId, state, left), messages, composer(tableId, state));
}

/** @param {Api.voice.ChatMessage} message */
function messageRow(message) {
  const { senderId: playerId } = message;
  const own = playerId === myId();
  const face = { class: "face", "aria-label": t("About this player") };
  return h(
    "div.message",
    { class: own && "own", "data-sender": playerId, hidden: silenced.value.includes(playerId) },
    !own && button(avatarOf({ playerId }), () => openPlayerMenu(playerId), face),
    h(
      "p",
      h("small", own ? nameOf({ playerId }) : nameWithMenu({ playerId })),
      h("bdi", { class: message.emote && "emote" }, wordsOf(message)),
    ),
  );
}

/**
 * @param {string} tableId
 * @param {Store<Api.voice.ChatState | null>} state
 */
function composer(tableId, state) {
  /** @param {Api.Draft<Api.voice.SendMessageRequest>} content */
  const send = (content) =>
    call("voice.ChatService/SendMessage", { requestId: newId(), tableId, ...content });
  /** @type {(texts: object, kind: "phrase" | "emote") => HTMLButtonElement[]} */
  const shortcuts = (texts, kind) =>
    Object.entries(texts).map(([id, text]) => {
      const choose = () => {
        showQuick(false);
        return send({ [kind]: id });
      };
      return button(text, choose, { class: `small ${kind}` });
    });
  const [phrases, emotes] = [shortcuts(PHRASES, "phrase"), shortcuts(EMOTES, "emote")];
  const quick = h("div.quick", { hidden: true }, emotes, phrases);
  const opener = iconButton("smile", t("Quick phrases"), () => showQuick(Boolean(quick.hidden)));
  /** @param {boolean} shown */
  function showQuick(shown) {
    quick.hidden = !shown;
    opener.ariaExpanded = String(shown);
  }

  const input = h("input", {
    "aria-label": t("Message"),
    placeholder: t("Message"),
    autocomplete: "off",
  });
  const submit = h("button.button.round.primary", { "aria-label": t("Send") }, icon("send"));
  const form = h("form.inline", opener, input, submit);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    try {
      if (text.trim()) await send({ text });
    } catch (refusal) {
      input.value ||= text;
      throw refusal;
    }
  };

  const note = h("small");
  state.watch((current) => {
    note.textContent = current ? explainRestriction(current.text) : t("The chat is not connected.");
    const noText = Boolean(current && note.textContent);
    for (const control of [input, submit, ...emotes]) set(control, { disabled: noText });
    opener.disabled = Boolean(current && explainRestriction(current.phrases));
  });
  return h("div.composer", quick, note, form);
}
