/** Why a call, a stream or a move failed. */
export class Refusal extends Error {
  name = "Refusal";

  /** @param {{code: string, reason?: string, message?: string, retryAfterMs?: number}} status */
  constructor({ code, reason = "", message = "", retryAfterMs = 0 }) {
    super(message);
    /** The name of a gRPC status, such as "NOT_FOUND". */
    this.code = code;
    /** Stable, such as "ROOM_NOT_FOUND". Empty if no server answered. */
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }

  /** The server or the way to it failed, and the same call may work in a moment. */
  get passing() {
    return this.code === "UNAVAILABLE" || (!this.reason && this.code !== "UNIMPLEMENTED");
  }
}

/** @param {string} message */
export const disconnected = (message) => new Refusal({ code: "UNAVAILABLE", message });

/** @param {string} message */
export const badRequest = (message) =>
  new Refusal({ code: "INVALID_ARGUMENT", reason: "BAD_REQUEST", message });

export const cancelled = () =>
  new Refusal({ code: "CANCELLED", reason: "CANCELLED", message: "this was cancelled" });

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
