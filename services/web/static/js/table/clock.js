import { t } from "../i18n.js";
import { h, set } from "../ui/dom.js";

const TICK_MS = 200;
const HURRY_SECONDS = 5;

/**
 * A ring that runs down, and stops once it is off the page.
 * @param {number} deadline By `performance.now()`.
 * @param {string} whole The full time, as the API writes it: "20s".
 * @param {() => void} warn Called once, when little time is left.
 */
export function clock(deadline, whole, warn) {
  const seconds = h("span");
  const element = h("div.clock", { role: "timer", "aria-label": t("Seconds left") }, seconds);
  const tick = () => {
    const left = Math.max(deadline - performance.now(), 0) / 1000;
    set(element, { "--left": Math.min(left / Number.parseFloat(whole), 1) });
    if (left <= HURRY_SECONDS && !element.classList.contains("low")) {
      element.classList.add("low");
      warn();
    }
    seconds.textContent = String(Math.ceil(left));
  };
  tick();
  const timer = setInterval(() => (element.isConnected ? tick() : clearInterval(timer)), TICK_MS);
  return element;
}
