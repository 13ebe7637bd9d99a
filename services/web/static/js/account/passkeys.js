/** Making and showing passkeys, with the browser's own prompts. */

import { Refusal } from "../api/transport.js";

/** @param {{optionsJson: string}} challenge */
export function makePasskey({ optionsJson }) {
  const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(JSON.parse(optionsJson));
  return asCredential(navigator.credentials.create({ publicKey }));
}

/** @param {{optionsJson: string}} challenge */
export function showPasskey({ optionsJson }) {
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(JSON.parse(optionsJson));
  return asCredential(navigator.credentials.get({ publicKey }));
}

/** @param {Promise<Credential | null>} prompt */
async function asCredential(prompt) {
  try {
    return { passkeyJson: JSON.stringify(await prompt) };
  } catch (error) {
    const present = error instanceof DOMException && error.name === "InvalidStateError";
    throw new Refusal({ code: "", reason: present ? "PASSKEY_PRESENT" : "NO_PASSKEY" });
  }
}
