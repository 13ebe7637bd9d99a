/** The package as Node gets it: Node 20 has no WebSocket of its own. */

import { WebSocket } from "ws";
import { Client as PortableClient } from "./index.js";

export * from "./index.js";

export class Client extends PortableClient {
  constructor(url, options) {
    super(url, { WebSocket, ...options });
  }
}
