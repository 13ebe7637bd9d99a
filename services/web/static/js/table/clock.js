import { h, set } from "../ui/dom.js";

const TICK_MS = 200;
const HURRY_SECONDS = 5;

/**
 * A ring that runs down, and stops once it is off the page.
 * @param {number} deadline By `performance.now()`.
 * @param {string} whole The full time, as the API writes it: "20s".
 */
export function clock(deadline, whole) {
  const seconds = h("span");
  const element = h("div.clock", { role: "timer" }, seconds);
  const tick = () => {
    const left = Math.max(deadline - performance.now(), 0) / 1000;
    set(element, { "--left": Math.min(left / Number.parseFloat(whole), 1) });
    element.classList.toggle("low", left <= HURRY_SECONDS);
    seconds.textContent = String(Math.ceil(left));
  };
  tick();
  const timer = setInterval(() => (element.isConnected ? tick() : clearInterval(timer)), TICK_MS);
  return element;
}
