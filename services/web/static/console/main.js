/** The moderators' console, made of the client's parts. */

import "./access.js";
import { ignoring } from "../js/api/transport.js";
import { learnGames } from "../js/games/terms.js";
import { locale, t } from "../js/i18n.js";
import { currentRoute, redirect, startRouting } from "../js/router.js";
import { replayForStaff } from "../js/screens/replay.js";
import { iconButton } from "../js/ui/controls.js";
import { fill, h } from "../js/ui/dom.js";
import { main, placeLinks, present } from "../js/ui/frame.js";
import { openSettings } from "../js/ui/settings.js";
import { loadStyles } from "../js/ui/styles.js";
import { liveMatch } from "./live.js";
import { overview } from "./overview.js";
import { playerPage } from "./player.js";
import { queue } from "./queue.js";
import { latestSanctions } from "./sanctions.js";
import { search } from "./search.js";

/** @type {Record<string, import("../js/router.js").Screen>} */
const SCREENS = {
  live: liveMatch,
  players: search,
  profile: playerPage,
  queue,
  replay: replayForStaff,
  sanctions: latestSanctions,
};

const links = placeLinks([
  ["", "eye", t("Overview")],
  ["queue", "alert", t("Reports")],
  ["players", "people", t("Players")],
  ["sanctions", "shield", t("Sanctions")],
]);
const bar = h(
  "header.top",
  h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), t("Console")),
  h("nav", links),
  iconButton("sliders", t("Settings"), () => openSettings()),
);

await loadStyles("../console/console");
document.documentElement.lang = locale;
fill(document.body, bar, main);

let lastPage = "";
startRouting((name, id, left) => {
  // Where a replay's Back button leads.
  if (name === "history") return redirect(lastPage);
  if (name !== "replay") lastPage = [name, id, ...currentRoute().rest].join("/");
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : overview;
  const games = learnGames().catch(ignoring());
  present(() => games.then(() => screen(id, left)), left);
});
