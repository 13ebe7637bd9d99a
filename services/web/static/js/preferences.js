import { Saved } from "./store.js";

export const sound = new Saved("sound", true);
export const music = new Saved("music", true);
/** On a touch screen, a card is played without being chosen first. */
export const oneTap = new Saved("one-tap", false);
/** Empty until one is chosen: the browser's own is used. */
export const language = new Saved("language", "");
export const pace = new Saved("pace", /** @type {keyof typeof PACES} */ ("normal"));

/** How long pauses, and bots in solo play, take at each pace. */
export const PACES = { relaxed: 1.5, normal: 1, fast: 0.5, instant: 0 };
