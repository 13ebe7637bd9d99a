/** The coach's figures in words, for hints and reviews alike. */

import { locale, t } from "../i18n.js";
import { describeMove } from "./narration.js";

/**
 * Always with one decimal, after which every language has a single form of "points".
 * @param {number} points
 */
export const tenths = (points) =>
  points.toLocaleString(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** @param {number} points */
export const signedTenths = (points) => `${points < -0.05 ? "−" : "+"}${tenths(Math.abs(points))}`;

/**
 * The calls that a card is played with, or without where another way to play it has them.
 * @param {Api.game.Move} move
 * @param {Api.game.Move[]} others
 */
export function callsOf(move, others) {
  const ways = others.filter(({ card }) => card === move.card);
  const runs = move.runs
    ? t("calling runs")
    : ways.some((way) => way.runs) && t("without calling runs");
  const bella = move.bella
    ? t("calling bella")
    : ways.some((way) => way.bella) && t("without calling bella");
  return [runs, bella].filter(Boolean).join(", ");
}

/**
 * @param {Api.game.Move} move
 * @param {Api.game.Move[]} others
 */
export const describeChoice = (move, others) =>
  [describeMove(move), callsOf(move, others)].filter(Boolean).join(", ");

/** @param {Api.ai.Estimate[]} estimates The best first. */
export function describeHint([best, ...others]) {
  const moves = others.map(({ move }) => move);
  const advice = t("Best: {move}.", { move: describeChoice(best.move, moves) });
  const next = others.find(({ move }) => describeMove(move) !== describeMove(best.move));
  if (!next) return advice;
  const move = describeMove(next.move);
  return next.loss < 0.05
    ? `${advice} ${t("Just as good: {move}.", { move })}`
    : `${advice} ${t("Next best: {move}, about {n} points worse.", { move, n: tenths(next.loss) })}`;
}

/** @param {Api.ai.Decision} decision */
export const describeMistake = ({ played, best }) =>
  t("You chose: {played}. Better by about {n} points: {best}.", {
    played: describeChoice(played.move, [best.move]),
    best: describeChoice(best.move, [played.move]),
    n: tenths(played.loss),
  });
