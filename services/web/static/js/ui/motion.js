/** Movement, which is left out for those who ask their system for less of it. */

import { PACES, pace } from "../preferences.js";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");

export const mayMove = () => !reduced.matches && PACES[pace.value] > 0;

/**
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {number} ms At the normal pace.
 * @param {KeyframeAnimationOptions} options
 */
export function animate(element, frames, ms, options = {}) {
  if (!mayMove()) return;
  const speed = Math.min(PACES[pace.value], 1);
  element.animate(frames, {
    easing: "cubic-bezier(.2, .8, .25, 1)",
    fill: "backwards",
    ...options,
    duration: ms * speed,
    delay: (options.delay ?? 0) * speed,
  });
}

/**
 * The frame that puts an element where a rectangle is.
 * @param {Element} element
 * @param {DOMRect} place
 */
export function over(element, place) {
  const own = element.getBoundingClientRect();
  const x = place.x + place.width / 2 - own.x - own.width / 2;
  const y = place.y + place.height / 2 - own.y - own.height / 2;
  return { translate: `${x}px ${y}px`, scale: Math.min(place.width / own.width, 1.2) };
}

/**
 * @param {Element} element
 * @param {DOMRect} place
 * @param {number} delay
 */
export function flyFrom(element, place, delay = 0) {
  if (!mayMove()) return;
  const frames = [
    { ...over(element, place), opacity: delay ? 0 : 1, offset: 0 },
    { opacity: 1, offset: 0.2 },
  ];
  animate(element, frames, 380, { delay });
}
