/** Whether someone is speaking, from how loud they are. */

const AUDIBLE_LEVEL = 0.02;
const AUDIBLE_FOR_MS = 500;

export class Speech {
  #heardAt = Number.NEGATIVE_INFINITY;

  /** @param {number} level The present one, from 0 to 1. The gaps between words do not count. */
  goesOn(level) {
    if (level > AUDIBLE_LEVEL) this.#heardAt = performance.now();
    return performance.now() - this.#heardAt < AUDIBLE_FOR_MS;
  }
}

/** No connection reports the level of one's own microphone. */
export class OwnVoice {
  #context = new AudioContext();
  #analyser = new AnalyserNode(this.#context);
  #samples = new Float32Array(this.#analyser.fftSize);
  #speech = new Speech();

  /** @param {MediaStream} microphone */
  constructor(microphone) {
    this.#context.createMediaStreamSource(microphone).connect(this.#analyser);
  }

  isSpeaking() {
    this.#analyser.getFloatTimeDomainData(this.#samples);
    return this.#speech.goesOn(Math.hypot(...this.#samples) / Math.sqrt(this.#samples.length));
  }

  close() {
    this.#context.close();
  }
}
