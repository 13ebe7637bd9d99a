import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, joined, toUtf8 } from "../../services/web/static/sdk/bytes.js";
import { readMessage, writeMessage } from "../../services/web/static/sdk/codec.js";
import { Client } from "../../services/web/static/sdk/index.js";
import { refusal, sleep, World } from "./simulation.js";

const SOLO = "lobby.PlayService/PlaySolo";

test("a call keeps one request id through its retries, and the next has another", async () => {
  const world = new World();
  const ids = [];
  world.calls[SOLO] = ({ requestId }) => ids.push(requestId) && { assignment: {} };
  world.trouble = 0.3;
  const client = world.client({ patienceMs: Infinity });
  for (let call = 0; call < 20; call++) await world.run(client.playSolo({}));
  assert.ok(ids.length > 25);
  assert.equal(new Set(ids).size, 20);
});

test("a short wait that is asked for is taken, and a long one is the caller's", async () => {
  const world = new World();
  const waits = [3000, 60_000];
  world.calls[SOLO] = () => {
    throw refusal("RESOURCE_EXHAUSTED", "RATE_LIMITED", waits.shift());
  };
  await assert.rejects(world.run(world.client().playSolo({})), { retryAfterMs: 60_000 });
  assert.ok(world.now > 3000 && world.now < 4000);
});

test("a wrong address is reported soon, and a server that has answered is waited for", async () => {
  const world = new World();
  world.calls[SOLO] = () => ({});
  const client = world.client();
  const failsAfter = async () => {
    const began = world.now;
    world.isDown = true;
    await assert.rejects(world.run(client.call(SOLO)), /no server answers at http:..server.test/);
    world.isDown = false;
    return Math.ceil((world.now - began) / 5000) * 5;
  };
  assert.equal(await failsAfter(), 5);
  await world.run(client.call(SOLO));
  assert.equal(await failsAfter(), 60);
});

test("an address may be pasted as the browser shows it, and needs its scheme", async () => {
  const urls = [];
  const fetch = async (url) => urls.push(url) && { ok: true, json: async () => ({}) };
  for (const url of ["https://a.test", " HTTPS://a.test/ ", "https://a.test/#/match/1"]) {
    await new Client(url, { fetch }).call(SOLO);
  }
  assert.deepEqual(
    new Set(urls),
    new Set(["https://a.test/api/trickhall.lobby.v1.PlayService/PlaySolo"]),
  );
  assert.throws(() => new Client("127.0.0.1:7421"), /is like http:/);
});

test("a signal stops a call's retries", async () => {
  const world = new World();
  world.isDown = true;
  const stop = new AbortController();
  const call = world.client().call(SOLO, {}, { signal: stop.signal });
  await world.run(sleep(500));
  stop.abort();
  await assert.rejects(call, { reason: "CANCELLED" });
  await world.run(sleep(0));
  assert.ok(world.isIdle);
});

test("cancelling the wait for a match leaves the queue", async () => {
  const world = new World();
  const asked = [];
  for (const name of ["JoinQueue", "LeaveQueue"]) {
    world.calls[`lobby.MatchmakingService/${name}`] = () => asked.push(name) && {};
  }
  const stop = new AbortController();
  const found = world.client().findMatch({}, { signal: stop.signal });
  stop.abort();
  await assert.rejects(world.run(found), { reason: "CANCELLED" });
  assert.deepEqual(asked, ["JoinQueue", "LeaveQueue"]);
});

test("an export that is cut anywhere goes on from its cursor", async () => {
  const world = new World();
  const envelope = (kind, payload) => frame(kind, payload.length, payload);
  const fetch = async (_, { body }) => {
    const from = Number(readMessage("replay.ExportMatchesRequest", body.subarray(5)).cursor);
    const pages = Array.from({ length: 30 - from }, (_, index) => {
      const page = { matches: [{ sequence: from + index }], cursor: `${from + index + 1}` };
      return envelope(0, writeMessage("replay.ExportMatchesResponse", page));
    });
    const sent = joined([...pages, envelope(2, toUtf8("{}"))]).slice(0, Math.random() * 80);
    return { ok: true, arrayBuffer: async () => sent.buffer };
  };
  const found = [];
  const read = async () => {
    for await (const match of world.client({ fetch }).exportMatches()) found.push(match.sequence);
  };
  await world.run(read());
  assert.deepEqual(
    found,
    Array.from({ length: 30 }, (_, index) => `${index}`),
  );
});
