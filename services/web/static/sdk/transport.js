/** The ways to a server: one try at a call, one opening of a stream, and one try at an export. */

import { frame, fromBase64, fromUtf8, HEAD, joined, viewOf } from "./bytes.js";
import { readMessage, writeMessage } from "./codec.js";
import { disconnected, Refusal } from "./refusal.js";
import { STREAMS } from "./schema.js";
import { fullName, Socket } from "./socket.js";
import { onAbort } from "./tasks.js";

/** @import { Calls, Streams } from "./api.js" */

/**
 * @typedef {object} Platform
 * @property {typeof globalThis.fetch} [fetch]
 * @property {typeof globalThis.WebSocket} [WebSocket]
 */

const TRY_MS = 45_000;
const CONNECT_END = 2;

export class Transport {
  #url;
  #platform;
  /** @type {Map<string, Socket>} */
  #sockets = new Map();

  /**
   * @param {string} url
   * @param {Platform} [platform]
   */
  constructor(url, platform = {}) {
    const parts = /^(https?)(:\/\/[^/?#\s]+[^?#\s]*?)\/*(#.*)?$/i.exec(String(url).trim());
    if (!parts) throw new TypeError(`a server's address is like http://127.0.0.1:7421, not ${url}`);
    this.#url = parts[1].toLowerCase() + parts[2];
    this.#platform = platform;
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Calls[Name]["request"]} request
   * @param {{token: string, signal: AbortSignal, timeoutMs?: number, cookies?: boolean}} how With
   *   `cookies`, the server adds the refresh token, or takes it out of the answer.
   * @returns {Promise<Calls[Name]["response"]>}
   */
  async post(name, request, { token, signal, timeoutMs = TRY_MS, cookies }) {
    const path = `${cookies ? "browser" : "api"}/${fullName(name)}`;
    const body = JSON.stringify(request);
    const exchange = this.#exchange(signal, timeoutMs);
    try {
      const response = await exchange.step(this.#fetch(path, "json", body, token, exchange.signal));
      const answer = await exchange.step(response.json());
      if (response.ok) return answer;
      throw answer?.reason ? new Refusal(answer) : this.#unanswered();
    } finally {
      exchange.end();
    }
  }

  /**
   * By Connect, so that it holds up no socket and comes only as fast as it is read.
   * @template {keyof Streams} Name
   * @param {Name} name
   * @param {Streams[Name]["request"]} request
   * @param {{token: string, signal: AbortSignal}} how
   * @returns {AsyncGenerator<Streams[Name]["response"], void, void>}
   */
  async *download(name, request, { token, signal }) {
    const [requestType, responseType] = STREAMS[name];
    const asked = writeMessage(requestType, request);
    const body = frame(0, asked.length, asked);
    const exchange = this.#exchange(signal, TRY_MS);
    try {
      const posted = this.#fetch(fullName(name), "connect+proto", body, token, exchange.signal);
      const response = await exchange.step(posted);
      if (!response.ok) {
        throw this.#fromConnect(await exchange.step(response.json()));
      }
      /** @type {Uint8Array} */
      let bytes = new Uint8Array();
      for await (const chunk of chunksOf(response, exchange.step)) {
        bytes = joined([bytes, chunk]);
        while (bytes.length >= HEAD) {
          const size = HEAD + viewOf(bytes).getUint32(1);
          if (bytes.length < size) break;
          const payload = bytes.subarray(HEAD, size);
          if (bytes[0] === CONNECT_END) {
            const { error } = JSON.parse(fromUtf8(payload));
            if (error) throw this.#fromConnect(error);
            return;
          }
          yield readMessage(responseType, payload);
          bytes = bytes.subarray(size);
        }
      }
      throw this.#unanswered();
    } finally {
      exchange.end();
    }
  }

  /**
   * Table's streams share one socket, and all the others a second. Asking for it before a stream
   * is opened gets the handshake done.
   * @param {keyof Streams} name
   */
  socketFor(name) {
    const service = name.startsWith("table.") ? "table" : "lobby";
    let socket = this.#sockets.get(service);
    if (!socket || socket.isClosed) {
      const url = `${this.#url.replace("http", "ws")}/socket/${service}`;
      socket = new Socket(url, this.#platform.WebSocket ?? WebSocket);
      this.#sockets.set(service, socket);
    }
    return socket;
  }

  closeSockets() {
    for (const socket of this.#sockets.values()) socket.close();
  }

  /**
   * @param {string} path
   * @param {string} type
   * @param {BodyInit} body
   * @param {string} token
   * @param {AbortSignal} signal
   */
  #fetch(path, type, body, token, signal) {
    const headers = {
      "content-type": `application/${type}`,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const send = this.#platform.fetch ?? fetch;
    return send(`${this.#url}/${path}`, { method: "POST", headers, body, signal });
  }

  /**
   * One request, which is given up if any step of it fails or takes too long.
   * @param {AbortSignal} signal
   * @param {number} timeoutMs
   */
  #exchange(signal, timeoutMs) {
    const stop = new AbortController();
    const unlisten = onAbort(signal, () => stop.abort());
    return {
      signal: stop.signal,
      /** @type {<T>(promise: Promise<T>) => Promise<T>} */
      step: (promise) => {
        const timer = setTimeout(() => stop.abort(), timeoutMs);
        return promise
          .catch((cause) => Promise.reject(Object.assign(this.#unanswered(), { cause })))
          .finally(() => clearTimeout(timer));
      },
      end() {
        unlisten();
        stop.abort();
      },
    };
  }

  #unanswered() {
    return disconnected(`no server answers at ${this.#url}`);
  }

  /** @param {{code?: string, message?: string, details?: {type: string, value: string}[]}} error */
  #fromConnect({ code = "", message, details = [] }) {
    /** @param {string} name */
    const detail = (name) => {
      const value = details.find(({ type }) => type === `google.rpc.${name}`)?.value ?? "";
      return readMessage(`google.${name}`, fromBase64(value));
    };
    const { reason } = detail("ErrorInfo");
    if (!reason) return this.#unanswered();
    const retryAfterMs = Math.ceil(Number.parseFloat(detail("RetryInfo").retryDelay ?? 0) * 1000);
    return new Refusal({ code: code.toUpperCase(), reason, message, retryAfterMs });
  }
}

/**
 * @param {Response} response
 * @param {<T>(promise: Promise<T>) => Promise<T>} step
 * @returns {AsyncGenerator<Uint8Array, void, void>}
 */
async function* chunksOf(response, step) {
  const reader = response.body?.getReader();
  // React Native's own `fetch` gives a body only as a whole.
  if (!reader) return yield new Uint8Array(await step(response.arrayBuffer()));
  for (let next; !(next = await step(reader.read())).done; ) yield next.value;
}
