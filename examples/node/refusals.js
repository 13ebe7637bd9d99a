// Reads why a call failed, and decides whether and when to try it again.

import { setTimeout as sleep } from "node:timers/promises";
import { status } from "@grpc/grpc-js";
import { fromJSON } from "@grpc/proto-loader";

const PATIENCE_MS = 120_000;
const BROKEN = [status.CANCELLED, status.DEADLINE_EXCEEDED, status.INTERNAL, status.UNKNOWN];

// The few fields of `google.rpc` that we read. grpc-js does not come with those messages.
const { Status, ErrorInfo, RetryInfo } = fromJSON(
  {
    nested: {
      Status: { fields: { details: { id: 3, type: "Any", rule: "repeated" } } },
      Any: { fields: { typeUrl: { id: 1, type: "string" }, value: { id: 2, type: "bytes" } } },
      ErrorInfo: { fields: { reason: { id: 1, type: "string" } } },
      RetryInfo: { fields: { delay: { id: 1, type: "Duration" } } },
      Duration: { fields: { seconds: { id: 1, type: "int64" }, nanos: { id: 2, type: "int32" } } },
    },
  },
  { longs: Number, defaults: true },
);

export const milliseconds = (duration) => duration.seconds * 1000 + duration.nanos / 1e6;

/** `reason` is empty if gRPC itself failed the call. */
export class Refusal extends Error {
  constructor({ code, message, reason = "", retryAfterMs = 0 }) {
    super(`${reason || status[code]}: ${message}`);
    Object.assign(this, { code, reason, retryAfterMs });
  }

  static fromCall({ code, details: message, metadata }) {
    const found = { code, message };
    for (const trailer of metadata.get("grpc-status-details-bin")) {
      for (const { typeUrl, value } of Status.deserialize(trailer).details) {
        if (typeUrl.endsWith("/google.rpc.ErrorInfo")) {
          found.reason = ErrorInfo.deserialize(value).reason;
        } else if (typeUrl.endsWith("/google.rpc.RetryInfo")) {
          found.retryAfterMs = milliseconds(RetryInfo.deserialize(value).delay);
        }
      }
    }
    return new Refusal(found);
  }
}

export const tryAgain = (message) => new Refusal({ code: status.UNAVAILABLE, message });

/**
 * Repeats `attempt` until it returns, is refused for good, or has failed for too long.
 * `renew` replaces a token that was refused. A stream calls `attempt`'s argument on any news.
 */
export async function retrying(attempt, renew) {
  let failures = 0;
  let failingSince = 0;
  let renewals = 0;
  for (;;) {
    try {
      return await attempt(() => {
        failures = 0;
        renewals = 0;
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === status.UNAUTHENTICATED && renew && renewals < 2) {
        renewals++; // A revoked key ends both the ticket and the access token.
        await renew();
        continue;
      }
      const broke =
        error.code === status.UNAVAILABLE || (BROKEN.includes(error.code) && !error.reason);
      if (!broke && !error.retryAfterMs) throw error;
      if (failures++ === 0) {
        failingSince = Date.now();
        console.error(`Trying again after ${error.message}`);
      }
      const backoffMs = Math.min(10 * 2 ** failures, 500) * Math.random();
      if (Date.now() + error.retryAfterMs > failingSince + PATIENCE_MS) throw error;
      await sleep(error.retryAfterMs + backoffMs);
    }
  }
}
