/** Translations. The English text is the key, and `{name}` marks what is filled in. */

import { language } from "./preferences.js";

export const LANGUAGES = { en: "English", uk: "Українська", ru: "Русский" };

export const locale =
  [language.value, ...navigator.languages]
    .map((tag) => tag.split("-")[0])
    .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";

/** @type {Record<string, string>} */
const texts = locale === "en" ? {} : await (await fetch(`locales/${locale}.json`)).json();

/**
 * @param {string} english
 * @param {Record<string, string | number>} values
 */
export function t(english, values = {}) {
  return (texts[english] ?? english).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {number} number */
export const figure = (number) => String(number).replace("-", "−");

/** @param {number} number */
export const signed = (number) => (number > 0 ? `+${number}` : figure(number));

/** @param {string} timestamp */
export const dateAndTime = (timestamp) =>
  new Date(timestamp).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
