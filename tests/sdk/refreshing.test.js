import assert from "node:assert/strict";
import { test } from "node:test";
import { storeIn } from "../../services/web/static/sdk/index.js";
import { refusal, sleep, World } from "./simulation.js";

const LIFETIME_MS = 20_000;
const WHO_AM_I = "lobby.AccountService/GetAccount";

/** The refresh token last used works, and so do its successors, as in the real lobby. */
class Lobby {
  challenges = 0;
  refreshes = 0;
  expired = 0;
  /** For each player who is signed in, the token last used and its generation. */
  logins = new Map();
  #issued = 0;

  constructor(world) {
    this.world = world;
    Object.assign(world.calls, {
      "lobby.AccountService/SignInAsGuest": () => {
        const playerId = `guest${this.#issued}`;
        this.logins.set(playerId, { generation: 0 });
        return { login: this.#login(playerId, 1) };
      },
      "lobby.AccountService/SignOut": ({ refreshToken }) => {
        this.logins.delete(refreshToken.split(" ")[0]);
        return {};
      },
      "lobby.AccountService/Refresh": (request) => this.#refresh(request),
      [WHO_AM_I]: (_, token) => {
        if (!token) throw refusal("UNAUTHENTICATED", "TOKEN_MISSING");
        const [playerId, until] = token.split(" ");
        if (!this.logins.has(playerId)) throw refusal("UNAUTHENTICATED", "SESSION_ENDED");
        if (world.now > until && ++this.expired) throw refusal("UNAUTHENTICATED", "TOKEN_EXPIRED");
        return { playerId };
      },
    });
  }

  #refresh({ refreshToken: token, challenge }) {
    this.refreshes++;
    const [playerId, generation] = token.split(" ");
    const last = this.logins.get(playerId);
    if (last && (last.token === token || Number(generation) > last.generation)) {
      this.logins.set(playerId, { token, generation: Number(generation) });
      return { login: this.#login(playerId, Number(generation) + 1), challenge: "" };
    }
    if (last && challenge !== undefined && challenge !== token && ++this.challenges) {
      return { challenge: token };
    }
    this.logins.delete(playerId);
    throw refusal("UNAUTHENTICATED", "SESSION_ENDED");
  }

  #login(playerId, generation) {
    return {
      playerId,
      accessToken: `${playerId} ${this.world.now + LIFETIME_MS}`,
      accessTokenLifetime: `${LIFETIME_MS / 1000}s`,
      refreshToken: `${playerId} ${generation} ${this.#issued++}`,
    };
  }
}

function localStorage(text = null) {
  return { getItem: () => text, setItem: (_, value) => (text = value) };
}

/** Like a file that several programs share: at times very slow, and so with a lock. */
function slowStore(world) {
  let [kept, last] = [null, Promise.resolve()];
  const delay = () => sleep(world.mishap() ? 30_000 : 1);
  return {
    load: () => delay().then(() => kept),
    save: (login) => delay().then(() => (kept = login)),
    lock: (work) => (last = last.then(work)),
  };
}

test("no order of lost, late and repeated requests from several tabs ends a login", async () => {
  let challenges = 0;
  for (let seed = 0; seed < 30; seed++) {
    const world = new World(seed);
    const lobby = new Lobby(world);
    const store = seed % 2 ? slowStore(world) : storeIn(localStorage());
    const tabs = [1, 2, 3, 4].map(() => world.client({ store, patienceMs: Infinity }));
    const players = new Set(await world.run(Promise.all(tabs.map((tab) => tab.ensureSignedIn()))));
    assert.deepEqual([...players], [...lobby.logins.keys()]);
    assert.equal(players.size, 1);

    world.trouble = 0.2;
    const use = async (tab) => {
      for (let step = 0; step < 12; step++) {
        await sleep(Math.random() * LIFETIME_MS);
        // A delay can outlast even a new token.
        await tab.call(WHO_AM_I).catch(({ reason }) => assert.equal(reason, "TOKEN_EXPIRED"));
      }
    };
    await world.run(Promise.all([...tabs, ...tabs].map(use)));
    world.trouble = 0;
    await world.run(sleep(600_000));
    for (const tab of tabs) assert.ok(players.has((await world.run(tab.call(WHO_AM_I))).playerId));
    challenges += lobby.challenges;
  }
  assert.ok(challenges > 50, "too few requests were late enough to test anything");
});

test("a copied login ends for both holders, and each is told", async () => {
  const world = new World();
  new Lobby(world);
  const [storage, told] = [localStorage(), []];
  const owner = world.client({ store: storeIn(storage), onPlayerChange: (id) => told.push(id) });
  const playerId = await world.run(owner.ensureSignedIn());
  const thief = world.client({ store: storeIn(localStorage(storage.getItem())) });
  const later = (client) => world.run(sleep(2 * LIFETIME_MS).then(() => client.call(WHO_AM_I)));
  await later(thief);
  await later(thief);
  await assert.rejects(later(owner), { reason: "SESSION_ENDED" });
  await assert.rejects(later(thief), { reason: "SESSION_ENDED" });
  assert.deepEqual([told, storage.getItem()], [[playerId, ""], "null"]);
});

test("a token in use is replaced before it runs out, once for all callers", async () => {
  const world = new World();
  const [lobby, client] = [new Lobby(world), world.client()];
  await world.run(client.ensureSignedIn());
  while (world.now < 2 * LIFETIME_MS) {
    await world.run(Promise.all([sleep(1000), client.call(WHO_AM_I), client.call(WHO_AM_I)]));
  }
  assert.deepEqual([lobby.refreshes, lobby.expired], [2, 0]);
});

test("a call begun as one player is not repeated as another", async () => {
  const world = new World();
  new Lobby(world);
  const store = storeIn(localStorage());
  const [tab, other] = [world.client({ store }), world.client({ store })];
  await world.run(tab.ensureSignedIn());
  await world.run(other.signInAsGuest());
  await world.run(sleep(2 * LIFETIME_MS));
  await assert.rejects(world.run(tab.call(WHO_AM_I)), { reason: "SESSION_ENDED" });
  assert.deepEqual(await world.run(tab.call(WHO_AM_I)), { playerId: other.playerId });
});

test("a seat taken as one player is not given up as another", async () => {
  const world = new World();
  new Lobby(world);
  world.calls["table.TableService/Leave"] = () => assert.fail("it left as the other player");
  const client = world.client();
  await world.run(client.ensureSignedIn());
  const match = client.play({ matchId: "theirs" });
  await world.run(client.signInAsGuest());
  await assert.rejects(world.run(match.leave()), { code: "UNAUTHENTICATED" });
});

test("a refresh that is under way undoes neither a sign-out nor a sign-in", async () => {
  for (let seed = 0; seed < 40; seed++) {
    const world = new World(seed);
    const [lobby, client] = [new Lobby(world), world.client()];
    const first = await world.run(client.ensureSignedIn());
    await world.run(sleep(0.9 * LIFETIME_MS));
    const change = seed % 2 ? client.signOut() : client.signInAsGuest();
    await world.run(Promise.allSettled([client.call(WHO_AM_I), change, sleep(1000)]));
    assert.equal(await client.findLogin(), seed % 2 === 0);
    assert.notEqual(client.playerId, first);
    assert.equal(lobby.logins.has(first), seed % 2 === 0);
  }
});

test("a store that cannot be written says so, and the login survives", async () => {
  const world = new World();
  new Lobby(world);
  const storage = localStorage();
  const client = world.client({ store: storeIn(storage) });
  const playerId = await world.run(client.ensureSignedIn());
  const { setItem } = storage;
  storage.setItem = () => Promise.reject(new Error("the disk is full"));
  await world.run(sleep(2 * LIFETIME_MS));
  await assert.rejects(world.run(client.call(WHO_AM_I)), /the disk is full/);
  storage.setItem = setItem;
  assert.deepEqual(await world.run(client.call(WHO_AM_I)), { playerId });
});

test("a stream whose token runs out while the lobby cannot refresh it comes back", async () => {
  const world = new World();
  new Lobby(world);
  const client = world.client();
  await world.run(client.ensureSignedIn());
  await world.run(sleep(2 * LIFETIME_MS));
  const refresh = world.calls["lobby.AccountService/Refresh"];
  world.calls["lobby.AccountService/Refresh"] = (request) => {
    if (world.now < 600_000) throw refusal("UNAVAILABLE", "TRY_AGAIN");
    return refresh(request);
  };
  world.streams["voice.ChatService/WatchChat"] = (stream) => {
    if (world.now > stream.token.split(" ")[1])
      stream.end(refusal("UNAUTHENTICATED", "TOKEN_EXPIRED"));
    else stream.send({ state: {} });
  };
  assert.ok((await world.run(client.chat("table").next())).value.state);
});

test("a stream that outlives its token is not reported as broken", async () => {
  const world = new World();
  new Lobby(world);
  const [client, told] = [world.client(), []];
  await world.run(client.ensureSignedIn());
  world.streams["voice.ChatService/WatchChat"] = (stream) => {
    stream.send({ state: {} });
    setTimeout(() => stream.end(refusal("UNAUTHENTICATED", "TOKEN_EXPIRED")), LIFETIME_MS);
  };
  const chat = client.chat("table", { onConnection: (isConnected) => told.push(isConnected) });
  for (let opening = 0; opening < 4; opening++) await world.run(chat.next());
  assert.deepEqual(told, [true]);
});

test("a new guest whom another tab has found by its cookie is not signed out", async () => {
  const world = new World();
  const [store, signedOut] = [storeIn(localStorage()), []];
  const login = { playerId: "ann", accessToken: "a", accessTokenLifetime: "60s", key: "cookie" };
  Object.assign(world.calls, {
    "lobby.AccountService/Refresh": () => {
      throw refusal("UNAUTHENTICATED", "NO_LOGIN");
    },
    "lobby.AccountService/SignInAsGuest": () => store.save(login) && { login },
    "lobby.AccountService/SignOut": (request) => signedOut.push(request),
  });
  assert.equal(await world.run(world.client({ store, cookies: true }).ensureSignedIn()), "ann");
  assert.deepEqual(signedOut, []);
});
