import { svg } from "./dom.js";

/** @type {(x: number, y: number, r: number) => string} */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.500 11a6.500 6.500 0 0 0 13 0M12 18v3";

/** Strokes on a grid of 24. */
const ICONS = {
  alert: `${ring(12, 12, 9)}M12 7.500v5.500M12 16.500v.1`,
  back: "M15 5l-7 7 7 7",
  book: "M12 6C10 4.500 7 4 3 4.500v14c4-.5 7 0 9 1.500 2-1.500 5-2 9-1.500v-14c-4-.5-7 0-9 1.500v14",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  cards: "M10 3.500l10 2-3 15-10-2zM6.500 6.500L3 7.500l2.500 10",
  chat: "M4 5h16v11.500h-9L6.500 20v-3.500H4z",
  check: "M5 12.500l4.500 4.500L19 7.500",
  clock: `${ring(12, 12, 9)}M12 7v5l3.500 2`,
  close: "M6 6l12 12M18 6L6 18",
  crown: "M4 18L3 7l5.500 4L12 5l3.500 6L21 7l-1 11z",
  eggs: "M7.500 6C5 6 3 10.500 3 13.500a4.500 4.500 0 0 0 9 0C12 10.500 10 6 7.500 6M16.500 6C14 6 12 10.500 12 13.500a4.500 4.500 0 0 0 9 0C21 10.500 19 6 16.500 6",
  first: "M18 6l-8 6 8 6zM6 6v12",
  flame: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-3.500 2-4.500.5 1.500 1 2 2 2.500 0-4 0-7 2-10",
  last: "M6 6l8 6-8 6zM18 6v12",
  link: "M10 14l4-4M11 7l2-2a4.200 4.200 0 0 1 6 6l-2 2M13 17l-2 2a4.200 4.200 0 0 1-6-6l2-2",
  microphone: MICROPHONE,
  muted: `${MICROPHONE}M4 3l16 18`,
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  pencil: "M4 20l1-4.500L16.500 4 20 7.500 8.500 19zM14 6.500l3.500 3.500",
  people: `${ring(9, 8, 3.5)}M2.500 20a6.500 6 0 0 1 13 0M16 4.700a3.500 3.500 0 0 1 0 6.600M18 14.500c2 1 3.500 3 3.500 5.500`,
  play: "M7 4.500L19.500 12 7 19.500z",
  plus: "M12 5v14M5 12h14",
  send: "M4 4l17 8-17 8 3-8zM7 12h7",
  sheet: "M5 3h14v18H5zM5 8h14M12 8v13",
  shield:
    "M12 3l8 3v6c0 4.500-3.500 7.500-8 9-4.500-1.500-8-4.500-8-9V6zM8.500 12l2.500 2.500 4.500-5",
  skis: "M5 21L16 5c1-1.500 2.500-2 4-1M19 21L8 5C7 3.500 5.500 3 4 4",
  sliders: `M3 7h10M19 7h2M3 17h2M11 17h10${ring(16, 7, 3)}${ring(8, 17, 3)}`,
  smile: `${ring(12, 12, 9)}M8 14c2 3 6 3 8 0M9 9.500v.5M15 9.500v.5`,
  star: "M12 3l2.800 5.900 6.200.8-4.600 4.400 1.200 6.400-5.600-3.200-5.600 3.200 1.200-6.400L3 9.700l6.200-.8z",
  trophy:
    "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.500c0 3 1 5 3.800 5.500M17 6h3.500c0 3-1 5-3.800 5.500M12 15v5M8 20h8",
  undo: "M4 5v5h5M4.500 10A8 8 0 1 1 5 16",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", props, svg("path", { d: ICONS[name] }));
}
