/** Bytes and text. React Native has no `TextDecoder`. */

const MOST_ARGUMENTS = 8192;

/** @param {Uint8Array} bytes */
function asLatin1(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + MOST_ARGUMENTS));
  }
  return text;
}

/** @param {Uint8Array} bytes */
export const fromUtf8 = (bytes) => decodeURIComponent(escape(asLatin1(bytes)));

/** @param {string} text */
export const toUtf8 = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(asLatin1(bytes));

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (sign) => sign.charCodeAt(0));

/** @param {Uint8Array} bytes */
export const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const HEAD = 5;

/**
 * The frames of a socket and of Connect both begin with a byte and a 32-bit number.
 * @param {number} kind
 * @param {number} number
 * @param {ArrayLike<number>} payload
 */
export function frame(kind, number, payload) {
  const bytes = new Uint8Array(HEAD + payload.length);
  bytes[0] = kind;
  viewOf(bytes).setUint32(1, number);
  bytes.set(payload, HEAD);
  return bytes;
}

/** @param {Uint8Array[]} parts */
export function joined(parts) {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
