/** Signs the page's calls with the key in the link that `trickhall admin console` opened. */

import "../js/api/calls.js";
import { connection } from "../js/api/transport.js";
import { t } from "../js/i18n.js";
import { Saved } from "../js/store.js";
import { REASONS } from "../js/ui/refusals.js";

const key = new Saved("console-key", "");

function takeKeyFromAddress() {
  const [, given] = location.hash.match(/^#key=([\w-]+)$/) ?? [];
  if (!given) return;
  key.set(given);
  history.replaceState(null, "", "#/");
}
takeKeyFromAddress();
addEventListener("hashchange", takeKeyFromAddress);
connection.credentials = () => ({ token: async () => key.value, renew: async () => {} });

const LAPSED = t("Your token has run out or been revoked. Ask an operator for another.");
Object.assign(REASONS, {
  ALREADY_DECIDED: t("Someone else has just decided this. The page now shows what they did."),
  REPORT_NOT_FOUND: t("One of those reports is gone. The page now shows what is left."),
  SANCTION_NOT_FOUND: REASONS.ACCOUNT_DELETED,
  TOKEN_EXPIRED: LAPSED,
  TOKEN_INVALID: t("Open the link that “trickhall admin console” printed."),
  TOKEN_REVOKED: LAPSED,
});
