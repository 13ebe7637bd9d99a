/** One WebRTC audio connection to another player. */

import { Saved } from "../store.js";

/** Players whose voice this browser does not play. */
export const silenced = new Saved("silenced", /** @type {string[]} */ ([]));

const CONNECT_MS = 10_000;
const AUDIBLE_LEVEL = 0.02;
const AUDIBLE_FOR_MS = 500;

export class Peer {
  #connection;
  #send;
  #closed = new AbortController();
  #speaker = new Audio();
  #heardAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {object} options
   * @param {string} options.playerId
   * @param {number} options.attempt
   * @param {Api.voice.CallState} options.state
   * @param {MediaStream} options.microphone
   * @param {(signal: Api.voice.Signal) => void} options.send
   */
  constructor({ playerId, attempt, state, microphone, send }) {
    this.playerId = playerId;
    this.attempt = attempt;
    this.#send = send;
    const iceTransportPolicy = state.relayOnly ? "relay" : "all";
    this.#connection = new RTCPeerConnection({ iceServers: state.iceServers, iceTransportPolicy });
    this.#connection.addTrack(microphone.getAudioTracks()[0], microphone);
    this.#connection.onicecandidate = ({ candidate: found }) => {
      if (!found) return;
      const { candidate, sdpMid, sdpMLineIndex } = found;
      send({
        attempt,
        candidate: { candidate, sdpMid: sdpMid ?? "", sdpMLineIndex: sdpMLineIndex ?? 0 },
      });
    };
    this.#speaker.autoplay = true;
    this.#connection.ontrack = ({ track }) => {
      this.#speaker.srcObject = new MediaStream([track]);
    };
    silenced.watch((ids) => (this.#speaker.muted = ids.includes(playerId)), this.#closed.signal);
  }

  /** @param {() => void} retry Called if the connection fails, or does not come up in time. */
  async offer(retry) {
    const connection = this.#connection;
    setTimeout(
      () => ["new", "connecting"].includes(connection.connectionState) && retry(),
      CONNECT_MS,
    );
    connection.onconnectionstatechange = () => connection.connectionState === "failed" && retry();
    await connection.setLocalDescription();
    this.#send({ attempt: this.attempt, offer: connection.localDescription?.sdp });
  }

  /**
   * The connection queues these steps, so signals take effect in the order received.
   * @param {Api.voice.Signal} signal
   */
  async take({ offer, answer, candidate }) {
    const connection = this.#connection;
    if (candidate?.candidate) await connection.addIceCandidate(candidate);
    if (answer) await connection.setRemoteDescription({ type: "answer", sdp: answer });
    if (!offer) return;
    await connection.setRemoteDescription({ type: "offer", sdp: offer });
    await connection.setLocalDescription();
    this.#send({ attempt: this.attempt, answer: connection.localDescription?.sdp });
  }

  isSpeaking() {
    const [source] = this.#connection.getReceivers()[0]?.getSynchronizationSources() ?? [];
    if ((source?.audioLevel ?? 0) > AUDIBLE_LEVEL) this.#heardAt = performance.now();
    const live = this.#connection.connectionState === "connected" && !this.#speaker.muted;
    return live && performance.now() - this.#heardAt < AUDIBLE_FOR_MS;
  }

  close() {
    this.#closed.abort();
    this.#connection.close();
    this.#speaker.srcObject = null;
  }
}
