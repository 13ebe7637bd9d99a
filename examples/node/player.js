// A complete player: signs in as a guest, and plays each game against three bots at random.
//
//   npm install && node player.js [HOST:PORT]

import { Client } from "./client.js";
import { Match } from "./match.js";
import { Refusal } from "./refusals.js";

const NO_WAITING = { botPace: {}, sevenWindow: { nanos: 10e6 } };

/** A move as match records write it. */
function text({ kind, bid, suit, card, runs, bella }) {
  const name = kind.replace("MOVE_KIND_", "").toLowerCase();
  if (name === "bid") return `bid ${bid}`;
  if (name === "trump") return `trump ${suit.replace("SUIT_", "")[0]}`;
  if (name !== "card") return name;
  return card.replace("CARD_", "") + (runs ? " runs" : "") + (bella ? " bella" : "");
}

const player = {
  choose: ({ turn: { legal } }) => legal[Math.floor(Math.random() * legal.length)],
  confirmed: (move) => console.log(`  ${text(move)}`),
};

const client = new Client(process.argv[2] ?? "127.0.0.1:7420");
try {
  const { profile } = await client.signInAsGuest();
  console.log(`Signed in as ${profile.name}`);
  for (const game of ["GAME_TRICK_CALL", "GAME_DEBERC"]) {
    const table = { rules: { game }, settings: NO_WAITING };
    const { assignment } = await client.call(client.matches, "PlaySolo", table);
    const { matchId, seat } = assignment;
    console.log(`${game} ${matchId}`);
    const { result, sheet, totals } = await new Match(client, assignment, player).play();
    const { report } = await client.call(client.ranking, "GetMatchReport", { matchId });
    const ending = result.places.length ? `Place ${result.places[seat]}` : result.ending;
    console.log(`${ending} after ${sheet.length} deals, totals ${totals.join(" ")}`);
    console.log(`Gained ${report.experienceGained} experience`);
  }
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  client.close();
}
