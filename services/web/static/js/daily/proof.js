/** The day's commitment, and the check of an entrant's cards as docs/daily.md specifies it. */

import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { bytesOf, cameFrom, sha256 } from "../replay/fairness.js";
import { button, notice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { witnessedCommitment } from "./days.js";

const FIRST_POOL = 32;
const ENTRANTS_A_VARIANT = 20;
/** @type {Api.game.Suit[]} */
const SUITS = ["SUIT_CLUBS", "SUIT_DIAMONDS", "SUIT_HEARTS", "SUIT_SPADES"];

/**
 * One of the 24 orders of the suits, as a dictionary would list them.
 * @param {number} index
 */
function disguise(index) {
  const left = [...SUITS];
  return [6, 2, 1, 1].flatMap((each) => left.splice(Math.floor(index / each) % left.length, 1));
}

/** @param {Api.lobby.Daily} daily */
async function cardsFollow({ secret, entry, rules, deals, matches }) {
  /** @type {(label: string, ...numbers: number[]) => Promise<string>} */
  const hash = (label, ...numbers) => {
    const tail = numbers.flatMap((number) => bytesOf(number.toString(16).padStart(8, "0")));
    return sha256(
      Uint8Array.from([...bytesOf(secret), ...new TextEncoder().encode(label), ...tail]),
    );
  };
  /** @type {(label: string, deal: number, among: number) => Promise<number>} */
  const lot = async (label, deal, among) =>
    Number(BigInt(`0x${await hash(label, entry.number, deal)}`) % BigInt(among));
  const pool = FIRST_POOL + Math.floor(entry.number / ENTRANTS_A_VARIANT);
  const length = deals / matches;
  const [firstDealer] = bytesOf(await hash("dealer"));
  for (const [match, matchId] of entry.matchIds.slice(0, entry.matchesEnded).entries()) {
    const answer = await call("replay.ReplayService/GetMatch", { matchId, withLog: true });
    const events = answer.match.log.commits.flatMap((commit) => commit.events);
    for (const dealt of events.flatMap((event) => event.dealStarted ?? [])) {
      const deal = match * length + Math.min(dealt.number, length - 1);
      const seed = await hash("cards", match, await lot("variant", deal, pool));
      const shuffle = { seed, suits: disguise(await lot("suits", deal, 24)) };
      const dealer = (firstDealer + match + dealt.number) % rules.seats;
      if (dealt.dealer !== dealer || !(await cameFrom(shuffle, rules, dealt))) return false;
    }
  }
  return true;
}

/** @param {Api.lobby.Daily} daily */
export function proofPanel(daily) {
  const { secret, nextCommitment, rules, day, entry } = daily;
  const seen = witnessedCommitment(rules.game, day);
  const commitment = seen ?? daily.commitment;
  const verdict = h("div", { role: "status" });
  async function check() {
    if (!isSecureContext) return toast(t("Browsers allow this only over HTTPS."));
    const committed = (await sha256(Uint8Array.from(bytesOf(secret)))) === commitment;
    const fair = committed && (await cardsFollow(daily));
    const words = fair ? t("These deals were fair") : t("These deals do not match the seed!");
    const told = notice(fair ? "shield" : "alert", words);
    told.classList.add(fair ? "up" : "down");
    fill(verdict, told);
  }
  const hashes = [
    [
      secret && seen ? t("Fingerprint, as this browser saw it during play") : t("Fingerprint"),
      commitment,
    ],
    [t("Tomorrow's fingerprint"), nextCommitment],
    [t("Seed"), secret],
  ];
  return h(
    "details.panel.daily-proof",
    h("summary", t("Are the deals fair?")),
    h(
      "div.stack",
      h(
        "p.quiet",
        t(
          "All of a day's cards follow from a secret seed, whose fingerprint is shown a day ahead. Each entrant draws from a pool of deals, with the suits disguised, so a second account does not help. The seed is told when the day closes.",
        ),
      ),
      h(
        "dl.hashes",
        hashes.map(([label, hash]) => hash !== "" && [h("dt", label), h("dd", hash)]),
      ),
      secret !== "" && entry && button(t("Check my cards"), check),
      verdict,
    ),
  );
}
