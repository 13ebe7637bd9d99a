import { call } from "../api/calls.js";
import { t } from "../i18n.js";
import { isGuided } from "../lobby/guided.js";
import { knownSeat } from "../lobby/seats.js";
import { notice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { checkDeals } from "./fairness.js";

/** @param {Api.table.Table} table */
export async function showFairness({ setup, seedCommitment }) {
  if (!isSecureContext) return toast(t("Browsers allow this only over HTTPS."));
  const { matchId } = setup;
  const { match } = await call("replay.ReplayService/GetMatch", { matchId, withLog: true });
  // Only a fingerprint that was seen before the end proves anything about the server.
  const witnessed = knownSeat(matchId)?.commitment;
  const commitment = witnessed ?? seedCommitment;
  const { seed, committed, deals } = await checkDeals(match.log, commitment);
  const fair = committed && deals.every(Boolean);

  const staging = isGuided(setup)
    ? t("These deals are the same in every guided match.")
    : t("An operator chose some of these deals.");
  const failure = setup.stagedDeals ? staging : t("These deals do not match the seed!");
  const verdict = notice(fair ? "shield" : "alert", fair ? t("These deals were fair") : failure);
  verdict.classList.add(fair ? "up" : "down");
  const marks = deals.map((right, index) =>
    h("li.chip", { class: right ? "good" : "bad" }, icon(right ? "check" : "close"), index + 1),
  );
  openDialog(
    t("Were the deals fair?"),
    verdict,
    h(
      "p.quiet",
      t(
        "Before the first card, the table announced the fingerprint of a secret seed. Your browser has just shuffled every deal again from that seed.",
      ),
    ),
    h("ul.chips", { "aria-hidden": true }, marks),
    h(
      "dl.hashes",
      h(
        "dt",
        witnessed
          ? t("Fingerprint, as this browser saw it during play")
          : t("Fingerprint, from the archive"),
      ),
      h("dd", commitment),
      h("dt", t("Seed")),
      h("dd", seed),
    ),
  );
}
