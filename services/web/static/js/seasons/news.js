/** Tells a player of their new badges, on this device's first visit of a season. */

import { call } from "../api/calls.js";
import { ignoring } from "../api/transport.js";
import { t } from "../i18n.js";
import { Saved } from "../store.js";
import { openDialog } from "../ui/dialog.js";

/** Leaves time for the lists to be closed, and for a clock that is a little fast. */
const SETTLING_MS = 3600 * 1000;

/** When the season of the last visit began. */
const visited = new Saved("season", 0);

/** @param {AbortSignal} left */
export async function tellOfBadges(left) {
  const now = new Date(Date.now() - SETTLING_MS);
  const season = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - (now.getUTCMonth() % 3));
  if (!visited.value) visited.set(season);
  if (visited.value >= season) return;
  const [answer, { badgeList }] = await Promise.all([
    call("ranking.RankingService/GetCareer").catch(ignoring()),
    import("./badges.js"),
  ]);
  if (!answer || left.aborted) return;
  const earned = answer.career.seasons.filter(
    (finish) =>
      finish.badge !== "BADGE_UNSPECIFIED" && Date.parse(finish.season.startsAt) >= visited.value,
  );
  visited.set(season);
  if (earned.length) openDialog(t("The season is over"), badgeList(earned, true));
}
