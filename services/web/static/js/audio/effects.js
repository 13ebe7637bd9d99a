import { sound } from "../preferences.js";
import { audio, bell, brush } from "./synth.js";

/** @typedef {(output: AudioNode, at: number) => void} Effect */

/** @type {(notes: number[], gap: number, volume?: number) => Effect} */
const tune =
  (notes, gap, volume = 0.12) =>
  (output, at) => {
    for (const [index, note] of notes.entries()) bell(output, note, at + index * gap, 0.9, volume);
  };

/** @satisfies {Record<string, Effect>} */
const EFFECTS = {
  card: (output, at) => brush(output, 1900, at, 0.09, 0.45),
  sweep: (output, at) => brush(output, 900, at, 0.35, 0.25),
  deal(output, at) {
    for (let card = 0; card < 7; card++) brush(output, 2600, at + card * 0.06, 0.06, 0.25);
  },
  call: tune([67], 0, 0.09),
  turn: tune([76, 81], 0.09, 0.07),
  hurry: tune([81, 81, 81], 0.14, 0.07),
  message: tune([84], 0, 0.05),
  good: tune([72, 76, 79], 0.08),
  bad: tune([64, 60], 0.16),
  win: tune([72, 76, 79, 84, 79, 84, 88], 0.12),
};

/** @param {keyof typeof EFFECTS} name */
export function playSound(name) {
  if (!sound.value) return;
  // After the next frame, which must not wait for the audio device to open.
  const play = () => {
    const context = audio();
    if (context) EFFECTS[name](context.destination, context.currentTime);
  };
  if (document.hidden) play();
  else requestAnimationFrame(() => setTimeout(play));
}
