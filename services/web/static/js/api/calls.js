/** The public API as the screens use it: signed in, and patient with a server that is away. */

import "./session.js";
import { connection } from "./transport.js";

/**
 * @template {keyof Api.Calls} Name
 * @param {Name} name
 * @param {Api.Calls[Name]["request"]} request
 * @param {import("../../sdk/connection.js").CallOptions} [options]
 */
export function call(name, request = {}, options = {}) {
  return /** @type {Promise<Api.Calls[Name]["response"]>} */ (
    connection.call(/** @type {never} */ (name), /** @type {never} */ (request), options)
  );
}

/**
 * Keeps a stream open until it is refused for good, or `until` fires.
 * @template {keyof Api.Streams} Name
 * @param {Name} name
 * @param {object} handlers
 * @param {(stream: {send(request: Api.Streams[Name]["request"]): void}) => void} handlers.open
 *   Sends the request of each opening.
 * @param {(message: Api.Streams[Name]["response"]) => void} handlers.receive
 * @param {(cause: import("./transport.js").Refusal) => void} [handlers.broke]
 * @param {AbortSignal} [until]
 */
export function follow(name, handlers, until) {
  return connection.follow(name, /** @type {never} */ (handlers), until);
}

export const exportData = () => connection.exportData();
