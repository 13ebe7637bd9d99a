/** One WebSocket, and the streams that share it. */

import { frame, fromUtf8, HEAD, toUtf8, viewOf } from "./bytes.js";
import { readMessage, writeMessage } from "./codec.js";
import { badRequest, disconnected, Refusal } from "./refusal.js";
import { STREAMS } from "./schema.js";

/** @import { Streams } from "./api.js" */

/**
 * One opening of a stream.
 * @template {keyof Streams} Name
 * @typedef {object} Stream
 * @property {(request: Streams[Name]["request"]) => void} send
 * @property {() => void} drop Ends it at once, as if its connection had broken.
 * @property {Promise<void>} ended Fails with a `Refusal` unless the server ends it with OK.
 */

const [MESSAGE, OPEN, CANCEL, END] = [0, 1, 2, 3];
/** The server closes a socket, with all its streams, at a larger frame. */
const MOST_BYTES = 64 * 1024;
/** Every stream has a heartbeat at least twice as often. */
const SILENCE_MS = 30_000;
/** How long a socket that was opened ahead waits for its first stream. */
const SPARE_MS = 5000;

/** @param {string} name Such as "lobby.PlayService/PlaySolo". */
export const fullName = (name) => `trickhall.${name.replace(".", ".v1.")}`;

/** It closes with its last stream, so it keeps no program running. */
export class Socket {
  isClosed = false;
  #socket;
  #url;
  #spare;
  #lastId = 0;
  /** @type {Uint8Array<ArrayBuffer>[] | null} Null once the socket is open. */
  #unsent = [];
  /** @type {Map<number, {take(payload: Uint8Array): void, end(refusal?: Refusal): void}>} */
  #streams = new Map();

  /**
   * @param {string} url
   * @param {typeof globalThis.WebSocket} WebSocket
   */
  constructor(url, WebSocket) {
    this.#url = url;
    this.#socket = new WebSocket(url, "trickhall.v1.proto");
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      for (const bytes of this.#unsent ?? []) this.#socket.send(bytes);
      this.#unsent = null;
    };
    this.#socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#socket.onerror = this.#socket.onclose = () => this.close();
    this.#spare = setTimeout(() => this.close(), SPARE_MS);
  }

  /**
   * @template {keyof Streams} Name
   * @param {Name} name
   * @param {string} token
   * @param {(message: Streams[Name]["response"]) => void} receive
   * @returns {Stream<Name>}
   */
  open(name, token, receive) {
    const [requestType, responseType] = STREAMS[name];
    const id = ++this.#lastId;
    // Silence means that the way to the server has broken, for the other streams too.
    const watch = () => setTimeout(() => this.close(), SILENCE_MS);
    let watchdog = watch();
    clearTimeout(this.#spare);
    /** @type {Promise<void>} */
    const ended = new Promise((resolve, reject) => {
      this.#streams.set(id, {
        take(payload) {
          clearTimeout(watchdog);
          watchdog = watch();
          receive(readMessage(responseType, payload));
        },
        end: (refusal) => {
          clearTimeout(watchdog);
          this.#streams.delete(id);
          if (!this.#streams.size) this.close();
          if (refusal) reject(refusal);
          else resolve();
        },
      });
    });
    this.#send(OPEN, id, toUtf8(JSON.stringify({ open: fullName(name), token })));
    return {
      ended,
      send: (request) => this.#send(MESSAGE, id, writeMessage(requestType, request)),
      drop: () => {
        this.#send(CANCEL, id, []);
        this.#streams.get(id)?.end(disconnected("the stream was dropped"));
      },
    };
  }

  close() {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.#spare);
    this.#socket.close();
    const broken = disconnected(`the connection to ${this.#url} broke`);
    for (const stream of this.#streams.values()) stream.end(broken);
  }

  /**
   * @param {number} kind
   * @param {number} id
   * @param {ArrayLike<number>} payload
   */
  #send(kind, id, payload) {
    if (HEAD + payload.length > MOST_BYTES) {
      throw badRequest(`a request may have ${MOST_BYTES} bytes at most`);
    }
    if (!this.#streams.has(id)) return;
    if (this.#unsent) this.#unsent.push(frame(kind, id, payload));
    else if (this.#socket.readyState === this.#socket.OPEN) {
      this.#socket.send(frame(kind, id, payload));
    }
  }

  /** @param {Uint8Array} bytes */
  #receive(bytes) {
    const stream = this.#streams.get(viewOf(bytes).getUint32(1));
    const payload = bytes.subarray(HEAD);
    if (bytes[0] === MESSAGE) stream?.take(payload);
    if (bytes[0] === END) {
      const status = JSON.parse(fromUtf8(payload));
      stream?.end(status.code === "OK" ? undefined : new Refusal(status));
    }
  }
}
