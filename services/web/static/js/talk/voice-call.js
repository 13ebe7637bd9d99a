/** A table's call: a mesh of connections, signalled as `CallService` describes. */

import { call, follow } from "../api/calls.js";
import { myId } from "../api/session.js";
import { ignoring, newId } from "../api/transport.js";
import { Peer } from "./peer.js";
import { OwnVoice } from "./speech.js";

export class VoiceCall {
  muted = false;
  #microphone;
  #ownVoice;
  #changed;
  #session;
  #ended = new AbortController();
  /** @type {Api.voice.CallState} */
  #state = { peerId: 0, peers: [], iceServers: [], relayOnly: true };
  /** @type {Map<number, Peer>} */
  #peers = new Map();
  #afterNumber = 0;
  /** @type {Promise<unknown>} */
  #lastSent = Promise.resolve();

  /**
   * @param {string} tableId
   * @param {MediaStream} microphone
   * @param {() => void} changed Called when the members change.
   */
  constructor(tableId, microphone, changed) {
    this.tableId = tableId;
    this.#session = { tableId, sessionId: newId() };
    this.#microphone = microphone;
    this.#ownVoice = new OwnVoice(microphone);
    this.#changed = changed;
  }

  /** Returns, with the microphone released, when the call is over for whatever reason. */
  async run() {
    /** @type {boolean | null} */
    let joiningMuted = null;
    const request = () => {
      joiningMuted = this.muted;
      return { ...this.#session, afterNumber: this.#afterNumber, muted: joiningMuted };
    };
    try {
      await follow(
        "voice.CallService/JoinCall",
        {
          open: (stream) => stream.send(request()),
          receive: ({ state, signal }) => {
            // The join may have overwritten a SetMuted that was sent after it.
            if (joiningMuted === !this.muted) this.setMuted(this.muted);
            joiningMuted = null;
            if (state) this.#adopt(state);
            if (signal) this.#take(signal);
          },
        },
        this.#ended.signal,
      ).catch(ignoring("NOT_IN_CALL"));
    } finally {
      for (const peer of this.#peers.values()) peer.close();
      for (const track of this.#microphone.getTracks()) track.stop();
      this.#ownVoice.close();
    }
  }

  hangUp() {
    this.#ended.abort();
    call("voice.CallService/LeaveCall", this.#session).catch(ignoring());
  }

  /** @param {boolean} muted */
  setMuted(muted) {
    this.muted = muted;
    for (const track of this.#microphone.getTracks()) track.enabled = !muted;
    this.#inOrder(() => call("voice.CallService/SetMuted", { ...this.#session, muted }));
    this.#changed();
  }

  members() {
    return [{ playerId: myId(), muted: this.muted }, ...this.#state.peers];
  }

  speakers() {
    const others = [...this.#peers.values()].filter((peer) => peer.isSpeaking());
    const own = !this.muted && this.#ownVoice.isSpeaking() ? [myId()] : [];
    return [...own, ...others.map((peer) => peer.playerId)];
  }

  /** @param {Api.voice.CallState} state */
  #adopt(state) {
    const rejoined = state.peerId !== this.#state.peerId;
    this.#state = state;
    for (const [peerId, peer] of this.#peers) {
      if (!rejoined && state.peers.some((listed) => listed.peerId === peerId)) continue;
      peer.close();
      this.#peers.delete(peerId);
    }
    for (const { peerId } of state.peers) {
      if (peerId < state.peerId && !this.#peers.has(peerId)) this.#offer(peerId, 1);
    }
    this.#changed();
  }

  /**
   * @param {number} peerId
   * @param {number} attempt
   */
  #offer(peerId, attempt) {
    this.#connect(peerId, attempt)
      ?.offer(() => this.#offer(peerId, attempt + 1))
      .catch(console.warn);
  }

  /** @param {Api.voice.ReceivedSignal} received */
  #take({ number, fromPeerId, signal }) {
    this.#afterNumber = number;
    const peer = signal.offer
      ? this.#connect(fromPeerId, signal.attempt)
      : this.#peers.get(fromPeerId);
    // What another player sends may be anything. If it does not work, the offer is made again.
    if (peer?.attempt === signal.attempt) peer.take(signal).catch(console.warn);
  }

  /**
   * @param {number} toPeerId
   * @param {number} attempt
   */
  #connect(toPeerId, attempt) {
    const playerId = this.#state.peers.find((listed) => listed.peerId === toPeerId)?.playerId;
    if (!playerId) return undefined;
    /** @param {Api.voice.Signal} signal */
    const send = (signal) => {
      const request = { ...this.#session, requestId: newId(), toPeerId, signal };
      this.#inOrder(() => call("voice.CallService/SendSignal", request));
    };
    const peer = new Peer({
      playerId,
      attempt,
      state: this.#state,
      microphone: this.#microphone,
      send,
    });
    this.#peers.get(toPeerId)?.close();
    this.#peers.set(toPeerId, peer);
    return peer;
  }

  /** @param {() => Promise<unknown>} send */
  #inOrder(send) {
    this.#lastSent = this.#lastSent.then(send).catch(ignoring());
  }
}
