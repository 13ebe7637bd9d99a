import { myId } from "../api/session.js";
import { errands, noteErrands } from "./errands.js";
import { openKeeping } from "./keeping.js";
import { finishVisit } from "./provider-answers.js";
import { showRecoveryCode } from "./recovery.js";

/** @param {string} providerAnswer The address that a provider came back to, if one did. */
export async function resumeErrands(providerAnswer) {
  const { recoveryCode, visit, keep } = errands();
  noteErrands({ visit: undefined, keep: undefined });
  if (recoveryCode?.playerId === myId()) showRecoveryCode({ recoveryCode: recoveryCode.code });
  if (visit && providerAnswer) await finishVisit(visit, providerAnswer);
  if (keep && myId()) await openKeeping(keep === "passkey");
}
