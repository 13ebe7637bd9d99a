/** The games and their house rules, as the server describes them. */

import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { Saved } from "../store.js";

const PATIENCE_MS = 1000;

/** Kept, so that a match can be drawn while the lobby is away. */
const described = new Saved("games", /** @type {Api.game.GameTerms[]} */ ([]));
/** @type {Promise<unknown> | undefined} */
let learning;

/** Asks once a page. With an earlier answer at hand, it does not wait long. */
export function learnGames() {
  if (learning) return learning;
  const asked = call("lobby.PlayService/ListGames").then(({ games }) => described.set(games));
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  learning = games().length ? Promise.race([asked.catch(() => {}), patience]) : asked;
  learning.catch(() => (learning = undefined));
  return learning;
}

export const games = () => described.value;

/** @typedef {Pick<Api.game.Rules, "game">} OfGame */

/**
 * @param {OfGame} rules
 * @returns {Api.game.GameTerms}
 */
export function termsOf({ game }) {
  const unknown = { game, title: "", seats: [], ratedSeats: [], houseRules: [], presets: [] };
  return games().find((terms) => terms.game === game) ?? unknown;
}

/** @param {OfGame} rules */
export const titleOf = (rules) => t(termsOf(rules).title);

/** @returns {[Api.game.Game, string][]} */
export const gameChoices = () => games().map((terms) => [terms.game, titleOf(terms)]);

/**
 * @param {Api.game.HouseRule} rule
 * @param {Partial<Api.game.Rules>} rules
 */
export const valueIn = (rule, rules) => rules[/** @type {keyof Api.game.Rules} */ (rule.jsonName)];

/**
 * A rule that is left out is as usual.
 * @param {Api.game.HouseRule} rule
 * @param {Partial<Api.game.Rules>} rules
 */
export function choiceIn(rule, rules) {
  const chosen = rule.choices.find((each) => valueIn(rule, each.rules) === valueIn(rule, rules));
  return /** @type {Api.game.Choice} */ (chosen ?? rule.choices.find((each) => each.usual));
}

/**
 * @param {Api.game.Rules} rules
 * @param {(rule: Api.game.HouseRule) => Api.game.Choice | false} choose False leaves it out.
 * @returns {Api.game.Rules}
 */
export function withChoices({ game, seats }, choose) {
  const fields = termsOf({ game }).houseRules.flatMap((rule) => {
    const choice = choose(rule);
    return choice ? [[rule.jsonName, valueIn(rule, choice.rules)]] : [];
  });
  return { game, seats, ...Object.fromEntries(fields) };
}

/**
 * With the usual rules spelled out.
 * @param {Api.game.Rules} rules
 */
export const inFull = (rules) => ({
  ...rules,
  ...withChoices(rules, (rule) => choiceIn(rule, rules)),
});

/**
 * The house rules that make a difference at this size of table.
 * @param {Api.game.Rules} rules
 */
export const inForce = (rules) =>
  termsOf(rules).houseRules.filter((rule) => rule.seats.includes(rules.seats));

/**
 * As in "To 501". Not every game has one.
 * @param {Api.game.Rules} rules
 */
export function headlineOf(rules) {
  const rule = termsOf(rules).houseRules.find((each) => each.headline);
  return rule && wordsFor(choiceIn(rule, rules));
}

/**
 * What is not as usual, apart from the headline.
 * @param {Api.game.Rules} rules
 */
export const differences = (rules) =>
  inForce(rules)
    .filter((rule) => !rule.headline && !choiceIn(rule, rules).usual)
    .map((rule) => wordsFor(choiceIn(rule, rules)));

/** @param {Api.game.Choice} choice */
export const wordsFor = ({ label }) => t(label).replace(/^./, (first) => first.toUpperCase());
