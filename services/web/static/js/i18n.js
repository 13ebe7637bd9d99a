/**
 * Translations. The English text is the key, and `{name}` marks what is filled in.
 * `{n|point|points}` is the form that agrees with the number `n`. Ukrainian and Russian have three.
 */

import { language } from "./preferences.js";

export const LANGUAGES = { en: "English", uk: "Українська", ru: "Русский" };

export const locale =
  [language.value, ...navigator.languages]
    .map((tag) => tag.split("-")[0])
    .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";

/** @type {Record<string, string>} */
const texts = locale === "en" ? {} : await (await fetch(`locales/${locale}.json`)).json();

const plurals = new Intl.PluralRules(locale);
/** Any other number, which in Ukrainian and Russian is a fraction, takes the second form. */
const FORMS = /** @type {Record<string, number>} */ ({ one: 0, many: 2 });

/**
 * @param {string[]} forms
 * @param {string | number} count A number, or a `figure` of one.
 */
function agreeing(forms, count) {
  const form = FORMS[plurals.select(Number(String(count).replace("−", "-")))];
  return forms[form] ?? forms[1];
}

/**
 * @param {string} english
 * @param {Record<string, string | number>} values
 */
export function t(english, values = {}) {
  return (texts[english] ?? english).replace(/\{(\w+)(?:\|([^}]*))?\}/g, (_, name, forms) =>
    forms ? agreeing(forms.split("|"), values[name]) : String(values[name]),
  );
}

/** @param {number} number */
export const figure = (number) => String(number).replace("-", "−");

/** @param {number} number */
export const signed = (number) => (number > 0 ? `+${number}` : figure(number));

/** @param {string} timestamp */
export const dateAndTime = (timestamp) =>
  new Date(timestamp).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
