// A connection to a server: stubs made from proto/, a login, and calls that retry.

import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { credentials, loadPackageDefinition, Metadata } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { milliseconds, Refusal, retrying } from "./refusals.js";

const CALL_TIMEOUT_MS = 40_000;
const CHANNEL_OPTIONS = {
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 1000,
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 10_000,
};

const { lobby, table, ranking } = loadPackageDefinition(
  loadSync(
    ["lobby/v1/account", "table/v1/table", "ranking/v1/ranking"].map((f) => `trickhall/${f}.proto`),
    {
      includeDirs: [fileURLToPath(new URL("../../proto", import.meta.url))],
      defaults: true,
      enums: String,
      longs: Number,
    },
  ),
).trickhall;

export function bearer(token) {
  const metadata = new Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);
  return metadata;
}

/** One try at a unary call. */
export function send(stub, method, request, token) {
  return new Promise((resolve, reject) => {
    const options = { deadline: Date.now() + CALL_TIMEOUT_MS };
    stub[method](request, bearer(token), options, (error, response) =>
      error ? reject(Refusal.fromCall(error)) : resolve(response),
    );
  });
}

export class Client {
  #login;
  #refreshAt = 0;
  #refreshing = null;

  constructor(address) {
    const [, tls, host] = address.match(/^(grpcs:\/\/)?(.*)$/);
    const security = tls ? credentials.createSsl() : credentials.createInsecure();
    this.accounts = new lobby.v1.AccountService(host, security, CHANNEL_OPTIONS);
    const shared = { channelOverride: this.accounts.getChannel() };
    this.matches = new lobby.v1.PlayService(host, security, shared);
    this.table = new table.v1.TableService(host, security, shared);
    this.ranking = new ranking.v1.RankingService(host, security, shared);
  }

  close() {
    this.accounts.close();
  }

  async signInAsGuest() {
    const { login, account } = await retrying(() => send(this.accounts, "SignInAsGuest", {}));
    this.#adopt(login);
    return account;
  }

  /** A call as the signed-in player. Its `requestId`, if it has that field, outlasts retries. */
  call(stub, method, fields) {
    const request = { requestId: randomUUID(), ...fields };
    const attempt = async () => send(stub, method, request, await this.accessToken());
    return retrying(attempt, () => this.refresh());
  }

  async accessToken() {
    if (Date.now() > this.#refreshAt) await this.refresh();
    return this.#login.accessToken;
  }

  /** Callers share one refresh, because showing a replaced refresh token ends the session. */
  refresh() {
    const request = { refreshToken: this.#login.refreshToken, requestId: randomUUID() };
    this.#refreshing ??= retrying(() => send(this.accounts, "Refresh", request))
      .then(({ login }) => this.#adopt(login))
      .finally(() => {
        this.#refreshing = null;
      });
    return this.#refreshing;
  }

  // An app would also save the refresh token here: it is a guest's only way back in.
  #adopt(login) {
    this.#login = login;
    this.#refreshAt = Date.now() + 0.8 * milliseconds(login.accessTokenLifetime);
  }
}
