/** The fields in which a table's rules are chosen, built from the server's description. */

import { houseRuleChips } from "../games/describing.js";
import { choiceIn, inForce, termsOf, valueIn, withChoices, wordsFor } from "../games/terms.js";
import { t } from "../i18n.js";
import { choice, toggle } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

/** @typedef {import("../store.js").Store<Api.game.Rules>} Draft */

/**
 * The nearest rules that can be played, with nothing said of what is as usual.
 * @param {Api.game.Game} game
 * @param {Partial<Api.game.Rules>} wanted
 * @param {boolean} rated
 */
export function playable(game, wanted, rated = false) {
  const sizes = sizesOf(game, rated);
  const seats = sizes.find((size) => size === wanted.seats) ?? Math.max(...sizes);
  return withChoices(/** @type {Api.game.Rules} */ ({ game, seats }), (rule) => {
    const chosen = choiceIn(rule, wanted);
    return !chosen.usual && (chosen.rated || !rated) && chosen;
  });
}

/** @type {(game: Api.game.Game, rated: boolean) => number[]} */
const sizesOf = (game, rated) => termsOf({ game })[rated ? "ratedSeats" : "seats"];

/**
 * Only what there is a choice of is offered.
 * @param {Draft} draft Follows every change.
 * @param {import("../ui/dom.js").Child} others Fields that go before the less common rules.
 * @param {boolean} rated
 */
export function rulesFields(draft, others, rated = false) {
  const { game } = draft.value;
  /** @param {Partial<Api.game.Rules>} fields */
  const change = (fields) => draft.set(playable(game, { ...draft.value, ...fields }, rated));
  const { houseRules, presets } = termsOf({ game });
  const sizes = sizesOf(game, rated).map((size) => /** @type {const} */ ([size, size]));
  const named = presets.map((preset) => /** @type {const} */ ([preset, t(preset.title)]));

  /** @param {Api.game.HouseRule} rule */
  function fieldFor(rule) {
    const choices = rule.choices.filter((each) => each.rated || !rated);
    if (choices.length < 2) return [];
    /** @param {Api.game.Choice} chosen */
    const choose = (chosen) => change({ [rule.jsonName]: valueIn(rule, chosen.rules) });
    const isSwitch = typeof valueIn(rule, choices[0].rules) === "boolean";
    const build = rule.headline ? headlineField : isSwitch ? switchField : listField;
    const field = build(rule, choices, draft, choose);
    draft.watch(({ seats }) => (field.hidden = !rule.seats.includes(seats)));
    return [field];
  }
  const lessCommon = houseRules.filter((rule) => !rule.headline).flatMap(fieldFor);
  const unusual = h("div", { "aria-live": "polite" });
  draft.watch((rules) => {
    fill(unusual, houseRuleChips(rules));
    unusual.hidden = !unusual.firstChild;
  });
  /** @param {Api.game.Preset} preset */
  const adopt = (preset) => change({ ...preset.rules, seats: draft.value.seats });
  return [
    sizes.length > 1 &&
      following(
        draft,
        t("Players"),
        sizes,
        ({ seats }) => seats,
        (seats) => change({ seats }),
      ),
    !rated && following(draft, t("Rules"), named, presetOf, adopt),
    unusual,
    ...houseRules.filter((rule) => rule.headline).flatMap(fieldFor),
    h("div.stack", others),
    lessCommon.length > 0 &&
      h("details", h("summary", t("All house rules")), h("div.stack", lessCommon)),
  ];
}

/**
 * A preset that leaves the headline as usual keeps its name with any other.
 * @param {Api.game.Rules} rules
 */
function presetOf(rules) {
  return termsOf(rules).presets.find((preset) =>
    inForce(rules).every((rule) => {
      const its = choiceIn(rule, preset.rules);
      return its === choiceIn(rule, rules) || (rule.headline && its.usual);
    }),
  );
}

/**
 * A row of radio buttons that other fields can change too.
 * @template T
 * @param {Draft} draft
 * @param {string} label
 * @param {(readonly [T, string | number])[]} options
 * @param {(rules: Api.game.Rules) => T | undefined} current
 * @param {(value: T) => void} choose
 */
function following(draft, label, options, current, choose) {
  const field = choice(label, options, options[0][0], choose);
  draft.watch((rules) => {
    for (const [index, input] of field.querySelectorAll("input").entries()) {
      input.checked = options[index][0] === current(rules);
    }
  });
  return field;
}

/**
 * @callback Field
 * @param {Api.game.HouseRule} rule
 * @param {Api.game.Choice[]} choices
 * @param {Draft} draft
 * @param {(choice: Api.game.Choice) => void} choose
 * @returns {HTMLElement}
 */

/** @type {Field} */
function headlineField(rule, choices, draft, choose) {
  const options = choices.map((each) => /** @type {const} */ ([each, wordsFor(each)]));
  return following(draft, t(rule.title), options, (rules) => choiceIn(rule, rules), choose);
}

/** @type {Field} */
function switchField(rule, choices, draft, choose) {
  /** @param {Api.game.Choice} each */
  const isOn = (each) => Boolean(valueIn(rule, each.rules));
  const field = toggle([t(rule.title), h("small", t(rule.explanation))], false, (on) =>
    choose(choices.filter((each) => isOn(each) === on)[0]),
  );
  const [input] = field.querySelectorAll("input");
  draft.watch((rules) => (input.checked = isOn(choiceIn(rule, rules))));
  return field;
}

/** @type {Field} */
function listField(rule, choices, draft, choose) {
  /** @type {HTMLSelectElement} */
  const list = h(
    "select",
    { onchange: () => choose(choices[list.selectedIndex]) },
    choices.map((each) => h("option", wordsFor(each))),
  );
  draft.watch((rules) => (list.selectedIndex = choices.indexOf(choiceIn(rule, rules))));
  return h("label.listed", h("span", t(rule.title), h("small", t(rule.explanation))), list);
}
