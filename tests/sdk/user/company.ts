/** The rest of the SDK, as two people use it. */

import assert from "node:assert/strict";
import { Client, type Match, Refusal, storeIn } from "trickhall";

const url = process.argv[2];
const rules = { game: "GAME_DEBERC", seats: 2, target: "TARGET_SINGLE_DEAL" } as const;
const saved = new Map<string, string>();
const store = storeIn({ getItem: (key) => saved.get(key) ?? null, setItem: saved.set.bind(saved) });
const [ann, bob] = [new Client(url, { store }), new Client(url)];
await Promise.all([ann.ensureSignedIn(), bob.signInAsGuest()]);

async function finish(match: Match) {
  for await (const _ of match) {
    const [move] = match.view.turn.legal;
    if (!move) continue;
    await match.act(move).catch((error) => {
      // The seven's window may close first, and then it is swapped all the same.
      const isLate = error instanceof Refusal && error.reason === "STALE_TURN";
      if (!isLate || !["MOVE_KIND_SWAP", "MOVE_KIND_KEEP"].includes(move.kind)) throw error;
    });
  }
  return match.view;
}

const settings = { sevenWindow: "1s", allowSpectators: true };
const { room } = await ann.call("lobby.RoomService/OpenRoom", { rules, settings });
assert.ok(room);
const { roomId, code } = room;
await bob.call("lobby.RoomService/JoinRoom", { code });
await ann.call("voice.ChatService/SendMessage", { tableId: roomId, text: "Привіт 👋" });
for await (const { message } of bob.chat(roomId)) if (message?.text === "Привіт 👋") break;

await ann.call("lobby.RoomService/StartRoom", { roomId });
const seats = await Promise.all([ann.waitForStart(roomId), bob.waitForStart(roomId)]);
const [{ matchId }] = seats;
for await (const { matches } of bob.notifications()) {
  if (matches?.assignments[0]?.matchId === matchId) break;
}
const onlooker = new Client(url);
await onlooker.ensureSignedIn();
const views = await Promise.all(
  [ann.play(seats[0]), bob.play(seats[1]), onlooker.watch(matchId)].map(finish),
);
for (const view of views) assert.deepEqual(view.sheet, views[0].sheet);
assert.ok(views[0].hand && !views[2].hand);

const [again] = await Promise.all([ann.rematch(seats[0]), bob.rematch(seats[1])]);
assert.notEqual(again.matchId, matchId);
await Promise.all([ann, bob].map((client) => client.play({ matchId: again.matchId }).leave()));

for (let exported = false; !exported; await new Promise((wake) => setTimeout(wake, 500))) {
  for await (const match of ann.exportMatches())
    exported ||= JSON.stringify(match).includes(matchId);
}
assert.match(JSON.stringify(JSON.parse(await ann.exportData())), /Привіт 👋/);
await assert.rejects(new Client(url).exportData(), {
  code: "UNAUTHENTICATED",
  reason: "TOKEN_MISSING",
});

const found = await Promise.all(
  [ann, bob].map((client) => client.findMatch({ rules: { game: rules.game, seats: 2 } })),
);
assert.equal(found[0].matchId, found[1].matchId);

const password = "correct horse";
const { account } = await ann.call("lobby.AccountService/SetPassword", { password });
assert.ok(account);
assert.equal(await new Client(url, { store }).ensureSignedIn(), ann.playerId);
assert.deepEqual((await bob.getProfiles(["", ann.playerId])).get(ann.playerId), account.profile);
await assert.rejects(bob.signIn(account.signInName, "wrong"), { reason: "WRONG_PASSWORD" });
await bob.signIn(account.signInName, password);
assert.equal(bob.playerId, ann.playerId);
await ann.signOut();
await bob.deleteAccount();
assert.deepEqual([await ann.findLogin(), await bob.findLogin()], [false, false]);
