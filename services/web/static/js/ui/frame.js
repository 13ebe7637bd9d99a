/** What a page has around any screen: the links to its places, and where a screen is shown. */

import { Refusal } from "../api/transport.js";
import { t } from "../i18n.js";
import { currentRoute, reload, showAgain } from "../router.js";
import { fill, h, set } from "./dom.js";
import { failure, isForeseen } from "./failure.js";
import { icon } from "./icons.js";
import { explain } from "./refusals.js";
import { toast } from "./toast.js";

export const main = h("main", { tabindex: -1 });

/**
 * @param {() => Promise<Node>} build
 * @param {AbortSignal} left
 */
export async function present(build, left) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.ariaBusy = "true";
  const content = await build().catch((error) => {
    // Only a new page asks again for a module that did not load.
    const retry = error instanceof Refusal ? showAgain : reload;
    const home = h("a.button", { href: "#/" }, t("Home"));
    return h("div.page.narrow", h("h1.unseen", "trickhall"), failure(error, retry, home));
  });
  if (left.aborted) return;
  main.ariaBusy = null;
  fill(main, content);
  const heading = main.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · trickhall` : "trickhall";
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {[path: string, picture: import("./icons.js").IconName, label: string][]} places */
export function placeLinks(places) {
  const links = places.map(([path, picture, label]) =>
    h("a", { href: `#/${path}` }, icon(picture), h("span", label)),
  );
  const markCurrent = () => {
    places.forEach(([path], index) => {
      set(links[index], { "aria-current": path === currentRoute().name ? "page" : null });
    });
  };
  addEventListener("hashchange", markCurrent);
  markCurrent();
  return links;
}

// Any action may simply throw the server's refusal.
addEventListener("unhandledrejection", (event) => {
  if (!isForeseen(event.reason)) return;
  event.preventDefault();
  if (event.reason.reason !== "CANCELLED") toast(explain(event.reason));
});
