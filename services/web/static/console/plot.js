import { dateAndTime, locale } from "../js/i18n.js";
import { h } from "../js/ui/dom.js";

/** @param {number} value */
const rounded = (value) => value.toLocaleString(locale, { maximumFractionDigits: 1 });

/**
 * Bars over time. Pointing at one says its time and its value.
 * @param {string} title
 * @param {string} summary
 * @param {{at: string, value: number | undefined}[]} points
 */
export function plot(title, summary, points) {
  const top = Math.max(1, ...points.map(({ value = 0 }) => Math.ceil(value)));
  const reading = h("b", summary);
  const bars = points.map(({ at, value }) => {
    const words = `${dateAndTime(at)}: ${value === undefined ? "–" : rounded(value)}`;
    const onpointerenter = () => (reading.textContent = words);
    return h("i", { "--height": (value ?? 0) / top, onpointerenter });
  });
  const onpointerleave = () => (reading.textContent = summary);
  const ends = [points[0], points[points.length - 1]].map(({ at }) => h("small", dateAndTime(at)));
  return h(
    "figure.plot",
    h("figcaption", h("span", title), reading),
    h("small", rounded(top)),
    h("div.bars", { role: "img", "aria-label": `${title}: ${summary}`, onpointerleave }, bars),
    h("div.ends", ends),
  );
}
