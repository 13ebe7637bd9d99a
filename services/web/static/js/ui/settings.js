import { LANGUAGES, locale, t } from "../i18n.js";
import { language, music, oneTap, pace, sound } from "../preferences.js";
import { reload } from "../router.js";
import { choice, toggle } from "./controls.js";
import { openDialog } from "./dialog.js";

/** @param {import("./dom.js").Child} [more] */
export function openSettings(more) {
  /** @type {[typeof pace.value, string][]} */
  const paces = [
    ["relaxed", t("Relaxed")],
    ["normal", t("Normal")],
    ["fast", t("Fast")],
    ["instant", t("Instant")],
  ];
  openDialog(
    t("Settings"),
    toggle(t("Sound effects"), sound.value, (on) => sound.set(on)),
    toggle(t("Music"), music.value, (on) => music.set(on)),
    navigator.maxTouchPoints > 0 &&
      toggle(t("Play a card with one tap"), oneTap.value, (on) => oneTap.set(on)),
    choice(t("Pace"), paces, pace.value, (value) => pace.set(value)),
    choice(t("Language"), Object.entries(LANGUAGES), locale, (code) => {
      language.set(code);
      reload();
    }),
    more,
  );
}
