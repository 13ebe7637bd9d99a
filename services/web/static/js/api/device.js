/** What this browser is called in a player's list of devices. */

/** Each names itself after those below it too, so the first match is the true one. */
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  "Samsung Internet": /SamsungBrowser/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  Mac: /Macintosh/,
  Linux: /Linux/,
};

export const deviceName = [BROWSERS, SYSTEMS]
  .map((names) => Object.entries(names).find(([, sign]) => sign.test(navigator.userAgent))?.[0])
  .filter(Boolean)
  .join(" · ");
