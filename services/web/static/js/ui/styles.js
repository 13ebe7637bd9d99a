import { h } from "./dom.js";

/**
 * Loads a sheet of css/ that the first screen does without. Await it at the top of a module.
 * @param {string} name
 * @returns {Promise<unknown>}
 */
export function loadStyles(name) {
  return new Promise((onload, onerror) => {
    document.head.append(
      h("link", { rel: "stylesheet", href: `css/${name}.css`, onload, onerror }),
    );
  });
}
