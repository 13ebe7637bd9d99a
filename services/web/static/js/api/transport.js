/** The page's one connection to its server, through the SDK. */

import { Connection } from "../../sdk/connection.js";
import { Transport } from "../../sdk/transport.js";

export { newId } from "../../sdk/ids.js";
export { ignoring, Refusal } from "../../sdk/refusal.js";

const transport = new Transport(new URL(".", document.baseURI).href);
addEventListener("offline", () => transport.closeSockets());

/** Someone is looking on, and is better told soon than kept waiting. */
export const connection = new Connection(transport, { patienceMs: 8000, longestWaitMs: 0 });

/**
 * Gets the handshake done for a stream that is about to be opened.
 * @param {keyof Api.Streams} name
 */
export const connectAhead = (name) => void transport.socketFor(name);
