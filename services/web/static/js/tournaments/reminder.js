import { call } from "../api/calls.js";
import { playSound } from "../audio/effects.js";
import { learnGames } from "../games/terms.js";
import { t } from "../i18n.js";
import { currentRoute } from "../router.js";
import { button } from "../ui/controls.js";
import { toast } from "../ui/toast.js";
import { tournamentName } from "./headings.js";

/**
 * Says on any screen that a tournament which the player has entered now takes check-ins.
 * @param {Api.lobby.TournamentHeading} heading
 */
export async function remindToCheckIn(heading) {
  playSound("message");
  if (currentRoute().id === heading.code) return;
  async function checkIn() {
    await call("lobby.TournamentService/EnterTournament", { tournament: heading.code });
    toast(t("You are checked in, and will be taken to your table."));
  }
  await learnGames();
  toast(
    t("Check-in is open: {name}", { name: tournamentName(heading) }),
    button(t("Check in"), checkIn, { class: "primary small" }),
  );
}
