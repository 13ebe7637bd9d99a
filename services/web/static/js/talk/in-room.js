/** Brings talk to a room. On a phone the chat lies below the screen's edge, and has to speak up. */

import { myId } from "../api/session.js";
import { t } from "../i18n.js";
import { iconButton, panel } from "../ui/controls.js";
import { set } from "../ui/dom.js";
import { fetchName } from "../ui/person.js";
import { toast } from "../ui/toast.js";
import { talkPanel } from "./panel.js";
import { wordsOf } from "./phrases.js";

/** The newest messages are at the panel's foot. */
const ENOUGH_IN_SIGHT = 0.8;
const LETTERS_SHOWN = 40;

/**
 * @param {string} roomId
 * @param {AbortSignal} left
 */
export function roomChat(roomId, left) {
  let isInSight = true;
  /** @param {Api.voice.ChatMessage} message */
  async function speakUp(message) {
    if (isInSight || message.senderId === myId()) return;
    set(opener, { "data-count": Number(opener.dataset.count ?? 0) + 1 });
    const letters = [...wordsOf(message)];
    const start = letters.slice(0, LETTERS_SHOWN).join("") + (letters[LETTERS_SHOWN] ? "…" : "");
    toast(`${await fetchName(message.senderId)}: ${start}`);
  }
  const element = panel(t("Chat"), talkPanel(roomId, left, speakUp));
  const reveal = () => element.scrollIntoView({ block: "center" });
  const opener = iconButton("chat", t("Go to the chat"), reveal, "to-chat");
  const sight = new IntersectionObserver(
    (entries) => {
      isInSight = (entries.at(-1)?.intersectionRatio ?? 0) >= ENOUGH_IN_SIGHT;
      if (isInSight) set(opener, { "data-count": null });
    },
    { threshold: ENOUGH_IN_SIGHT },
  );
  sight.observe(element);
  left.addEventListener("abort", () => sight.disconnect());
  return { element, opener };
}
