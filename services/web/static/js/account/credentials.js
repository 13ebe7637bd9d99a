/** The controls with which people show who they are. */

import { t } from "../i18n.js";
import { button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { visitProvider } from "./providers.js";

const AS_TYPED = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** @param {string} [value] */
export const signInNameField = (value) =>
  field(t("Sign-in name"), { name: "name", value, autocomplete: "username", ...AS_TYPED });

/** @type {(label: string, autocomplete?: string) => HTMLElement} */
export const passwordField = (label, autocomplete = "current-password") =>
  field(label, { name: "password", type: "password", autocomplete });

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export const passkeyButton = (label, action) =>
  button([icon("key"), label], action, { class: "primary big" });

/**
 * @param {Api.lobby.Provider[]} providers
 * @param {import("./providers.js").Visit["purpose"]} purpose
 */
export function providerButtons(providers, purpose) {
  return providers.map((provider) =>
    button(t("Continue with {provider}", { provider: provider.name }), () =>
      visitProvider(provider, purpose),
    ),
  );
}

export const or = () => h("p.or", t("or"));

/** @param {(credential: {code: string}) => unknown} use */
export function codeSection(use) {
  const where = t(
    "Type your recovery code, a code from “Link a device” on a device that is signed in, or one from this server's operator.",
  );
  const code = field(t("Code"), { name: "code", autocomplete: "one-time-code", ...AS_TYPED });
  const submit = (/** @type {Record<string, string>} */ { code }) => use({ code });
  return h(
    "details.by-code",
    { ontoggle: () => code.querySelector("input")?.focus() },
    h("summary", t("Forgot your password, or have a code?")),
    form([h("p.quiet", where), code], t("Use the code"), submit),
  );
}
