import { t } from "../i18n.js";

/** @type {Partial<Record<Api.voice.Phrase, string>>} */
export const PHRASES = {
  PHRASE_HELLO: t("Hello!"),
  PHRASE_GOOD_LUCK: t("Good luck!"),
  PHRASE_WELL_PLAYED: t("Well played!"),
  PHRASE_THANKS: t("Thanks!"),
  PHRASE_SORRY: t("Sorry!"),
  PHRASE_OOPS: t("Oops!"),
  PHRASE_ONE_MOMENT: t("One moment."),
  PHRASE_GOOD_GAME: t("Good game"),
  PHRASE_PLAY_AGAIN: t("Play again?"),
  PHRASE_GOODBYE: t("Goodbye!"),
};

/** @type {Partial<Record<Api.voice.Emote, string>>} */
export const EMOTES = {
  EMOTE_SMILE: "🙂",
  EMOTE_LAUGH: "😂",
  EMOTE_SURPRISE: "😮",
  EMOTE_SAD: "😢",
  EMOTE_THINKING: "🤔",
  EMOTE_THUMBS_UP: "👍",
  EMOTE_APPLAUSE: "👏",
  EMOTE_HEART: "❤️",
};

/** @param {Api.voice.ChatMessage} message */
export function wordsOf({ text, phrase, emote }) {
  return text ?? (phrase && PHRASES[phrase]) ?? (emote && EMOTES[emote]) ?? "…";
}
