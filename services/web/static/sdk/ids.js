/** For requests and commands. It cannot be guessed, since a repeated sign-in gets its login. */
export function newId() {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(36)).join("-");
}
