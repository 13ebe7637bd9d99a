import assert from "node:assert/strict";
import { test } from "node:test";
import { refusal, sleep, World } from "./simulation.js";

const SEAT = { matchId: "match", ticket: "ticket" };
const BID = { kind: "MOVE_KIND_BID", bid: 1 };

/** The player has every odd turn, and a bot the others. Turn N follows version N. */
class Table {
  version = 1;
  /** The command that was played in each turn. */
  log = new Map();
  arrivals = [];
  isLimiting = () => false;
  #streams = [];

  constructor(world, lastVersion) {
    this.world = world;
    this.lastVersion = lastVersion;
    world.calls["table.TableService/Act"] = ({ command }) => {
      const { confirmation, refusal } = this.#act(command);
      if (refusal) throw { ...refusal, code: "ABORTED" };
      return { confirmation };
    };
    world.streams["table.TableService/Play"] = (stream) => {
      stream.onRequest = ({ join, command }) =>
        join ? this.#join(stream, join) : stream.send(this.#act(command));
    };
  }

  async #join(stream, { afterVersion }) {
    this.#streams.push(stream);
    if (!afterVersion) stream.send({ update: { ...this.#update(this.version), snapshot: true } });
    else if (afterVersion === this.version) {
      const { view } = this.#update(this.version);
      stream.send({ update: { version: this.version, view: { ...view, sheet: [] } } });
    } else {
      for (let version = afterVersion + 1; version <= this.version; version++) {
        stream.send({ update: this.#update(version) });
      }
    }
    if (this.version === this.lastVersion) stream.end();
    for (await sleep(10_000); stream.isOpen(); await sleep(10_000)) {
      stream.send({ heartbeat: { version: this.version } });
    }
  }

  #act({ id: commandId, turnId, move }) {
    this.arrivals.push({ commandId, at: this.world.now });
    const refuse = (reason, more) => ({ refusal: { commandId, code: 10, reason, ...more } });
    if (this.isLimiting()) return refuse("RATE_LIMITED", { retryAfterMs: 700 });
    if (this.log.get(turnId) !== commandId) {
      if (turnId !== this.version) return refuse("STALE_TURN");
      if (move.bid !== BID.bid) return refuse("BID_FORBIDDEN");
      this.log.set(turnId, commandId);
      setTimeout(() => this.#advance(), Math.random() * 100);
      this.#advance();
    }
    return { confirmation: { commandId, version: turnId + 1 } };
  }

  #advance() {
    if (this.version === this.lastVersion) return;
    const update = this.#update(++this.version);
    for (const stream of this.#streams) {
      const times = this.world.mishap() ? 2 * Math.round(Math.random()) : 1;
      for (let time = 0; time < times; time++) stream.send({ update });
      if (update.view.result) stream.end();
    }
  }

  #update(version) {
    const legal = version === this.version && version % 2 ? [BID] : [];
    const end = version === this.lastVersion ? { turn: {}, result: {} } : {};
    const view = { turn: { id: version, legal }, totals: [-version], sheet: [{}], ...end };
    return { version, events: [{}], view };
  }
}

function atTable(seed, lastVersion, seat = SEAT) {
  const world = new World(seed);
  const client = world.client();
  return { world, client, table: new Table(world, lastVersion), match: client.play(seat) };
}

test("on any network each update comes once and in order, and each move is made once", async () => {
  let repeats = 0;
  for (let seed = 0; seed < 150; seed++) {
    const { world, table, match } = atTable(seed, 20);
    world.trouble = 0.08;
    table.isLimiting = () => world.mishap();
    const [versions, moves] = [[], []];
    const play = async () => {
      for await (const { version, events } of match) {
        if (events.length) versions.push(version);
        assert.deepEqual([match.view.totals, match.view.sheet.length], [[-version], version]);
        if (match.view.turn.legal.length) moves.push(match.act(match.view.turn.legal[0]));
        // Some programs wait for their move, and some are slow to take the next update.
        if (seed % 3 === 1) await moves.at(-1);
        if (seed % 3 === 2) await sleep(Math.random() * 500);
      }
      return Promise.all(moves);
    };
    const stored = await world.run(play());

    const all = Array.from({ length: 20 }, (_, index) => index + 1);
    assert.deepEqual(versions, all, `seed ${seed}`);
    assert.deepEqual(
      stored,
      all.filter((version) => version % 2 === 0),
      `seed ${seed}`,
    );
    assert.equal(new Set(table.arrivals.map(({ commandId }) => commandId)).size, 10);
    assert.equal(world.sockets.size, 0);
    repeats += table.arrivals.length - 10;
  }
  assert.ok(repeats > 150, "too few moves were sent again to test anything");
});

test("a move refused with RATE_LIMITED is sent again, unchanged, after the wait", async () => {
  const { world, table, match } = atTable(0, 9);
  table.isLimiting = () => table.arrivals.length < 3;
  await world.run(match[Symbol.asyncIterator]().next());
  assert.equal(await world.run(match.act(BID)), 2);
  const [first, second, third] = table.arrivals;
  assert.deepEqual([second.commandId, third.commandId], [first.commandId, first.commandId]);
  assert.ok(second.at - first.at >= 700 && third.at - second.at >= 700);
});

test("a move that is illegal or malformed is refused, and the turn is still open", async () => {
  const { world, match } = atTable(0, 9);
  await world.run(match[Symbol.asyncIterator]().next());
  const illegal = match.act({ ...BID, bid: 2 });
  assert.deepEqual(match.view.turn.legal, []);
  await assert.rejects(world.run(illegal), { code: "ABORTED", reason: "BID_FORBIDDEN" });
  await assert.rejects(match.act({ card: "QH" }), /card in game.Move must be game.Card/);
  await assert.rejects(match.act({ crad: "CARD_QH" }), /game.Move has no field named crad/);
  assert.equal(await world.run(match.act(match.view.turn.legal[0])), 2);
});

test("a move on its way when the match is closed is still made", async () => {
  const { world, table, match } = atTable(0, 9);
  await world.run(match[Symbol.asyncIterator]().next());
  const made = match.act(BID);
  match.close();
  assert.equal(await world.run(made), 2);
  assert.equal(table.log.size, 1);
});

test("a refused ticket gives way to the access token", async () => {
  const world = new World();
  const login = { playerId: "ann", accessToken: "access" };
  const tokens = [];
  world.streams["table.TableService/Play"] = (stream) => {
    const isTicket = tokens.push(stream.token) === 1;
    stream.end(
      isTicket
        ? refusal("UNAUTHENTICATED", "TOKEN_EXPIRED")
        : refusal("ABORTED", "STREAM_REPLACED"),
    );
  };
  const match = world.client({ store: { load: () => login } }).play(SEAT);
  const first = match[Symbol.asyncIterator]().next();
  await assert.rejects(world.run(first), { reason: "STREAM_REPLACED" });
  assert.deepEqual(tokens, ["ticket", "access"]);
});

test("a chat comes back from whatever ends it, with each message once", async () => {
  const endings = [
    undefined,
    refusal("UNAVAILABLE", "TRY_AGAIN"),
    refusal("INTERNAL", "INTERNAL"),
    refusal("RESOURCE_EXHAUSTED", "TOO_MANY_STREAMS"),
    refusal("RESOURCE_EXHAUSTED", "RATE_LIMITED", 20_000),
  ];
  for (let seed = 0; seed < 40; seed++) {
    const world = new World(seed);
    world.trouble = 0.05;
    world.streams["voice.ChatService/WatchChat"] = (stream) => {
      stream.onRequest = ({ afterNumber }) => {
        for (const step of [1, 2]) stream.send({ message: { number: afterNumber + step } });
        stream.end(endings[(afterNumber >> 1) % endings.length]);
      };
    };
    const numbers = [];
    const listen = async () => {
      for await (const { message } of world.client().chat("table")) {
        if (numbers.push(message.number) === 30) break;
        await sleep(300);
      }
    };
    await world.run(listen());
    assert.deepEqual(
      numbers,
      Array.from({ length: 30 }, (_, index) => index + 1),
    );
  }
});

test("all streams share two sockets, outlast an hour's outage, and end with the client", async () => {
  const { world, client, match } = atTable(0, 9);
  const beat = (message) => async (stream) => {
    for (; stream.isOpen(); await sleep(15_000)) stream.send(message);
  };
  world.streams["lobby.SocialService/WatchNotifications"] = beat({ invitations: {} });
  world.streams["lobby.RoomService/WatchRoom"] = beat({ room: {} });
  world.streams["voice.ChatService/WatchChat"] = beat({ state: {} });
  const told = [];
  const streams = [
    client.notifications({ onConnection: (isConnected) => told.push(isConnected) }),
    client.watchRoom("room"),
    client.chat("room"),
    match,
    client.play(SEAT),
  ];
  const counts = streams.map(async (stream) => {
    let count = 0;
    for await (const _ of stream) count++;
    return count;
  });
  for (const isDown of [false, true, false]) {
    world.isDown = isDown;
    await world.run(sleep(isDown ? 3_600_000 : 60_000));
    assert.equal(match.connected, !isDown);
  }
  client.close();
  // Once for each opening: heartbeats are left out.
  assert.deepEqual(await world.run(Promise.all(counts)), [2, 2, 2, 2, 2]);
  assert.deepEqual([told, world.mostSockets, world.sockets.size], [[true, false, true], 2, 0]);
  await world.run(sleep(20_000));
  assert.ok(world.isIdle, "a timer would keep the program running");
});

test("a request too large for the socket is refused, and breaks no other stream", async () => {
  const { world, client, match } = atTable(0, 9);
  world.streams["lobby.RoomService/WatchRoom"] = () => {};
  await assert.rejects(world.run(client.watchRoom("x".repeat(70_000)).next()), /65536 bytes/);
  await world.run(match[Symbol.asyncIterator]().next());
  assert.equal(world.sockets.size, 1);
});

test("with no login to fall back on, a ticket's refusal is the one that is thrown", async () => {
  const { world, match } = atTable(0, 9);
  world.streams["table.TableService/Play"] = (stream) =>
    stream.end(refusal("UNAUTHENTICATED", "SESSION_ENDED"));
  const first = match[Symbol.asyncIterator]().next();
  await assert.rejects(world.run(first), { reason: "SESSION_ENDED" });
});
