import { h } from "../ui/dom.js";

/**
 * @param {string} name
 * @param {string[]} parts
 */
export function saveFile(name, parts) {
  h("a", { href: URL.createObjectURL(new Blob(parts)), download: name }).click();
}
