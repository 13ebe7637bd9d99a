/** The two instruments that all sound is made of: a soft bell, and a brush of noise. */

/** @type {AudioContext | undefined} */
let context;

// Chromium hangs if a page that is on its way out opens the audio device.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));
addEventListener("click", () => (isLeaving = false), { capture: true });

/** Browsers keep silent until the page has been used. */
export function audio() {
  if (!navigator.userActivation.hasBeenActive || (isLeaving && !context)) return undefined;
  context ??= new AudioContext();
  if (context.state === "suspended") context.resume();
  return context;
}

/**
 * @param {AudioNode} output
 * @param {number} at
 * @param {number} seconds
 * @param {number} volume
 * @param {number} attack
 */
function envelope(output, at, seconds, volume, attack) {
  const node = new GainNode(output.context, { gain: 0 });
  node.gain.setValueAtTime(0, at);
  node.gain.linearRampToValueAtTime(volume, at + attack);
  node.gain.exponentialRampToValueAtTime(0.0001, at + seconds);
  node.connect(output);
  return node;
}

/**
 * @param {AudioNode} output
 * @param {number} note As MIDI numbers them: 60 is middle C.
 * @param {number} at
 * @param {number} seconds
 * @param {number} volume
 */
export function bell(output, note, at, seconds, volume) {
  for (const overtone of [1, 2, 3]) {
    const frequency = overtone * 440 * 2 ** ((note - 69) / 12);
    const tone = new OscillatorNode(output.context, { frequency });
    tone.connect(envelope(output, at, seconds / overtone, volume / overtone ** 2, 0.012));
    tone.start(at);
    tone.stop(at + seconds);
  }
}

/**
 * @param {AudioNode} output
 * @param {number} frequency
 * @param {number} at
 * @param {number} seconds
 * @param {number} volume
 */
export function brush(output, frequency, at, seconds, volume) {
  const { context } = output;
  const buffer = context.createBuffer(1, context.sampleRate * seconds, context.sampleRate);
  buffer.getChannelData(0).forEach((_, index, samples) => {
    samples[index] = Math.random() * 2 - 1;
  });
  const source = new AudioBufferSourceNode(context, { buffer });
  source
    .connect(new BiquadFilterNode(context, { type: "bandpass", frequency, Q: 0.7 }))
    .connect(envelope(output, at, seconds, volume, seconds / 8));
  source.start(at);
}
