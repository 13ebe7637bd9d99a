/** Plays a deal with a stock Connect client, and nothing of ours but the protos. */

import assert from "node:assert/strict";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { Game, Target } from "./generated/trickhall/game/v1/game_pb.js";
import { AccountService } from "./generated/trickhall/lobby/v1/account_pb.js";
import { PlayService } from "./generated/trickhall/lobby/v1/play_pb.js";
import { TableAdminService } from "./generated/trickhall/table/v1/admin_pb.js";
import { TableService } from "./generated/trickhall/table/v1/table_pb.js";

const [baseUrl, protocol, format] = process.argv.slice(2);
const createTransport = { connect: createConnectTransport, "grpc-web": createGrpcWebTransport };
const transport = createTransport[protocol]({ baseUrl, useBinaryFormat: format === "binary" });
const [accounts, matches, table, admin] = [
  AccountService,
  PlayService,
  TableService,
  TableAdminService,
].map((service) => createClient(service, transport));

const { login } = await accounts.signInAsGuest({});
const signedIn = { headers: { authorization: `Bearer ${login.accessToken}` }, timeoutMs: 60_000 };
const rules = { game: Game.DEBERC, seats: 2, target: Target.SINGLE_DEAL };
const settings = { botPace: {}, sevenWindow: { nanos: 10_000_000 } };
const { matchId } = (await matches.playSolo({ rules, settings }, signedIn)).assignment;

let [answered, result] = [0, undefined];
for await (const { update } of table.watch({ matchId }, signedIn)) {
  const turn = update?.view.turn;
  result ??= update?.view.result;
  if (!turn?.legal.length || turn.id === answered) continue;
  answered = turn.id;
  const command = { id: `turn ${turn.id}`, turnId: turn.id, move: turn.legal[0] };
  assert.ok(
    (await table.act({ matchId, command }, signedIn)).confirmation.version > update.version,
  );
}
assert.equal(result.places.length, 2);

const refused = (code, reason) => (error) => {
  const info = error.details.find(({ type }) => type === "google.rpc.ErrorInfo");
  return error.code === code && Buffer.from(info.value).includes(reason);
};
await assert.rejects(matches.listMatches({}), refused(Code.Unauthenticated, "TOKEN_MISSING"));
const missing = table.watch({ matchId: "00000000-0000-4000-8000-000000000000" }, signedIn);
await assert.rejects(
  missing[Symbol.asyncIterator]().next(),
  refused(Code.NotFound, "MATCH_NOT_FOUND"),
);
await assert.rejects(admin.getStatus({}, signedIn), refused(Code.NotFound, "NO_SUCH_METHOD"));
