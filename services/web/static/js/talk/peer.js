/** One WebRTC audio connection to another player. */

import { silenced } from "./company.js";
import { Speech } from "./speech.js";

const CONNECT_MS = 10_000;

export class Peer {
  #connection;
  #send;
  #closed = new AbortController();
  #speaker = new Audio();
  #speech = new Speech();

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
    const live = this.#connection.connectionState === "connected" && !this.#speaker.muted;
    return live && this.#speech.goesOn(source?.audioLevel ?? 0);
  }

  close() {
    this.#closed.abort();
    this.#connection.close();
    this.#speaker.srcObject = null;
  }
}
