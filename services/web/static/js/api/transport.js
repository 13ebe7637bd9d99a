/** The bridge's two ways in: one try at a call, and one opening of a stream. */

export class Refusal extends Error {
  /** @param {{code: string, reason?: string, message?: string, retryAfterMs?: number}} status */
  constructor({ code, reason = "", message = "", retryAfterMs = 0 }) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }

  /** The server or the way to it failed, and the same call may work in a moment. */
  get passing() {
    return this.code === "UNAVAILABLE" || (!this.reason && this.code !== "UNIMPLEMENTED");
  }
}

export const disconnected = () => new Refusal({ code: "UNAVAILABLE" });

/**
 * For `catch`: turns the named refusals, or any if none is named, into `undefined`.
 * @param {string[]} reasons
 */
export function ignoring(...reasons) {
  return (/** @type {unknown} */ error) => {
    if (error instanceof Refusal && (!reasons.length || reasons.includes(error.reason))) {
      return undefined;
    }
    throw error;
  };
}

export function newId() {
  return crypto.getRandomValues(new BigUint64Array(2)).join("-");
}

const CALL_MS = 45_000;

/** @param {string} name Such as "lobby.PlayService/PlaySolo". */
function urlOf(name, door = "api") {
  return new URL(`${door}/trickhall.${name.replace(".", ".v1.")}`, document.baseURI);
}

/**
 * @template {keyof Api.Calls} Name
 * @param {Name} name
 * @param {Api.Calls[Name]["request"]} request
 * @param {string} [token]
 * @returns {Promise<Api.Calls[Name]["response"]>}
 */
export function post(name, request, token, patienceMs = CALL_MS) {
  const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
  return send(urlOf(name), request, headers, patienceMs);
}

/**
 * A call that signs in or out. The bridge adds the refresh token, or takes it out of the answer.
 * @template {keyof Api.Calls} Name
 * @param {Name} name
 * @param {Api.Calls[Name]["request"] & {key?: string}} request
 * @returns {Promise<Api.Calls[Name]["response"]>}
 */
export function postWithCookies(name, request) {
  return send(urlOf(name, "browser"), request, new Headers(), CALL_MS);
}

/**
 * @param {URL} url
 * @param {object} request
 * @param {Headers} headers
 * @param {number} patienceMs
 */
async function send(url, request, headers, patienceMs) {
  const [response, answer] = await fetch(url, {
    method: "POST",
    headers,
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(patienceMs),
  })
    .then(async (response) => [response, await response.json()])
    .catch(() => Promise.reject(disconnected()));
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** Well within the time for which the bridge waits for a first frame. */
const SPARE_MS = 5000;
/** @type {Map<string, WebSocket>} */
const spares = new Map();

/** @param {string} name */
function socketFor(name) {
  const spare = spares.get(name);
  spares.delete(name);
  if (spare && spare.readyState <= WebSocket.OPEN) return spare;
  return new WebSocket(urlOf(name).href.replace("http", "ws"));
}

/**
 * Gets the handshake done for a stream that is about to be opened.
 * @param {keyof Api.Streams} name
 */
export function connectAhead(name) {
  if (spares.has(name)) return;
  const socket = socketFor(name);
  spares.set(name, socket);
  setTimeout(() => spares.get(name) === socket && spares.delete(name) && socket.close(), SPARE_MS);
}

/**
 * @template {keyof Api.Streams} Name
 */
export class Stream {
  #socket;
  /** @type {PromiseWithResolvers<void>} */
  #end = Promise.withResolvers();
  /** @type {object[]} */
  #unsent;

  /**
   * @param {Name} name
   * @param {string} token
   * @param {(message: Api.Streams[Name]["response"]) => void} receive
   */
  constructor(name, token, receive) {
    this.#unsent = [{ token }];
    this.#socket = socketFor(name);
    this.#socket.onopen = () => this.#flush();
    this.#socket.onclose = () => this.#end.reject(disconnected());
    this.#socket.onmessage = ({ data }) => {
      const { message, end } = JSON.parse(data);
      if (message) receive(message);
      else if (end.code === "OK") this.#end.resolve();
      else this.#end.reject(new Refusal(end));
    };
    /** Fails with a `Refusal` unless the server ends the stream with OK. */
    this.ended = this.#end.promise;
  }

  /** @param {Api.Streams[Name]["request"]} request */
  send(request) {
    this.#unsent.push(request);
    this.#flush();
  }

  /** Ends the stream at once, as if its connection had broken. */
  drop() {
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#end.reject(disconnected());
  }

  #flush() {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    for (const frame of this.#unsent.splice(0)) this.#socket.send(JSON.stringify(frame));
  }
}
