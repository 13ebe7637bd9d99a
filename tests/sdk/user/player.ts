/** Plays both games at once, and prints each move that is confirmed. */

import { once } from "node:events";
import { Client, Refusal } from "trickhall";
import type { Draft, game } from "trickhall/api";

const client = new Client(process.argv[2]);
await client.ensureSignedIn();

// After its first move, each game waits for the end of the input.
const mayGoOn = once(process.stdin.resume(), "end");

async function play(rules: Draft<game.Rules>) {
  const seat = await client.playSolo(rules, {
    botLevel: "BOT_LEVEL_EASY",
    settings: { botPace: "0s", sevenWindow: "0.01s" },
  });
  const tell = (news: object) => console.log(JSON.stringify({ matchId: seat.matchId, ...news }));
  const match = client.play(seat, { onConnection: (connected) => tell({ connected }) });
  for await (const _ of match) {
    const move = match.view.turn.legal.at(-1);
    if (!move) continue;
    tell({ version: await match.act(move) });
    await mayGoOn;
  }
  const totals: number[] = match.view.totals;
  tell({ totals, places: match.view.result?.places });
}

await Promise.all([play({ game: "GAME_TRICK_CALL" }), play({ game: "GAME_DEBERC" })]);
const { account } = await client.call("lobby.AccountService/GetAccount");
if (account?.profile?.playerId !== client.playerId) throw new Error("the player has changed");

export async function mistakes(error: unknown) {
  // @ts-expect-error There is no such call.
  await client.call("lobby.PlayService/PlayAlone");
  // @ts-expect-error There is no such game.
  await client.playSolo({ game: "GAME_POKER" });
  // @ts-expect-error There is no such field.
  await client.call("lobby.RoomService/JoinRoom", { cod: "ABCD" });
  // @ts-expect-error A match may have no result yet.
  client.watch("id").view.result.places;
  // @ts-expect-error A reason is text.
  if (error instanceof Refusal) error.reason.toFixed();
}
