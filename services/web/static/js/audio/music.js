/** A quiet lounge tune: eight bars of chords, under a melody that wanders through their notes. */

import { music } from "../preferences.js";
import { audio, bell } from "./synth.js";

const BEAT = 0.8;
const VOLUME = 0.3;
/** Each bar's bass note, and then its chord. */
const BARS = [
  [41, 57, 60, 64, 67],
  [40, 55, 59, 62, 67],
  [38, 53, 57, 60, 64],
  [36, 52, 55, 59, 62],
  [46, 57, 60, 62, 65],
  [45, 55, 60, 64, 67],
  [38, 53, 57, 60, 65],
  [43, 53, 57, 60, 62],
];

/** Starts with the first click or key, and rests while the tab is hidden. */
export function startMusic() {
  /** @type {(() => void) | undefined} */
  let stop;
  const update = () => {
    const context = music.value && !document.hidden && audio();
    if (context) stop ??= play(context);
    else {
      stop?.();
      stop = undefined;
    }
  };
  music.watch(update);
  document.addEventListener("visibilitychange", update);
  // Opening the audio device takes a moment, which the click's own effect should not wait for.
  for (const type of ["click", "keydown"]) addEventListener(type, () => setTimeout(update, 150));
}

/** @param {AudioContext} context */
function play(context) {
  const output = new GainNode(context, { gain: VOLUME });
  const echo = new DelayNode(context, { delayTime: BEAT * 0.75 });
  output.connect(context.destination);
  output
    .connect(echo)
    .connect(new GainNode(context, { gain: 0.25 }))
    .connect(context.destination);

  let bar = 0;
  let step = 2;
  let at = 0;
  const timer = setInterval(() => {
    if (at > context.currentTime + 1) return;
    at = Math.max(at, context.currentTime + 0.1);
    const [bass, ...chord] = BARS[bar++ % BARS.length];
    bell(output, bass, at, 4 * BEAT, 0.16);
    bell(output, bass + 7, at + 2.5 * BEAT, 2 * BEAT, 0.08);
    for (const [index, note] of chord.entries()) bell(output, note, at + index * 0.04, 4.5, 0.05);
    for (const beat of [1, 1.66, 2, 3, 3.66]) {
      if (Math.random() < 0.4) continue;
      step = Math.abs(step + (Math.random() < 0.5 ? 1 : -1)) % chord.length;
      bell(output, chord[step] + 12, at + beat * BEAT, 2, 0.055);
    }
    at += 4 * BEAT;
  }, 250);

  return () => {
    clearInterval(timer);
    output.gain.setTargetAtTime(0, context.currentTime, 0.1);
  };
}
