import { errands } from "./account/errands.js";
import { watchNotifications } from "./api/notifications.js";
import { ending, ensureSignedIn, findLogin } from "./api/session.js";
import { ignoring, Refusal } from "./api/transport.js";
import { BOT_FACES } from "./art/bots.js";
import { allFaces } from "./art/cards.js";
import { keepReady } from "./art/ready.js";
import { startMusic } from "./audio/music.js";
import { learnGames } from "./games/terms.js";
import { locale, t } from "./i18n.js";
import { watchForSummons } from "./lobby/summons.js";
import { startRouting } from "./router.js";
import { home } from "./screens/home.js";
import { button, notice } from "./ui/controls.js";
import { fill, h } from "./ui/dom.js";
import { explain } from "./ui/refusals.js";
import { navigation } from "./ui/shell.js";
import { toast } from "./ui/toast.js";

/** @type {Record<string, () => Promise<import("./router.js").Screen>>} */
const SCREENS = {
  account: async () => (await import("./screens/account.js")).ownAccount,
  friends: async () => (await import("./screens/friends.js")).friends,
  history: async () => (await import("./screens/history.js")).history,
  join: async () => (await import("./screens/room.js")).join,
  link: async () => (await import("./screens/sign-in.js")).link,
  match: async () => (await import("./screens/match.js")).match,
  profile: async () => (await import("./screens/profile.js")).profile,
  queue: async () => (await import("./screens/queue.js")).queue,
  rankings: async () => (await import("./screens/rankings.js")).rankings,
  replay: async () => (await import("./screens/replay.js")).replay,
  room: async () => (await import("./screens/room.js")).room,
  rules: async () => (await import("./screens/rules.js")).rules,
  "sign-in": async () => (await import("./screens/sign-in.js")).signIn,
};
/** These make no guest of someone who is about to sign in. */
const WAYS_IN = ["link", "sign-in"];

/** Even for a module that is there, `import()` walks all that it imports, a task at a time. */
const loaded = /** @type {Map<string, import("./router.js").Screen>} */ (new Map());

/** @param {string} name */
async function load(name) {
  if (!Object.hasOwn(SCREENS, name)) return home;
  const screen = loaded.get(name) ?? (await SCREENS[name]());
  loaded.set(name, screen);
  return screen;
}

const main = h("main", { tabindex: -1 });

/**
 * @param {string} name
 * @param {string} id
 * @param {AbortSignal} left
 */
async function show(name, id, left) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.ariaBusy = "true";
  const content = await build(name, id, left).catch((error) => {
    if (!(error instanceof Refusal)) reportError(error);
    const ways = [
      button(t("Try again"), () => location.reload()),
      h("a.button", { href: "#/" }, t("Home")),
    ];
    return h("div.page.narrow", notice("alert", explain(error), h("div.actions", ways)));
  });
  if (left.aborted) return;
  main.ariaBusy = null;
  fill(main, content);
  const heading = main.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · trickhall` : "trickhall";
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {string} name
 * @param {string} id
 * @param {AbortSignal} left
 */
async function build(name, id, left) {
  const identify = WAYS_IN.includes(name) ? findLogin : ensureSignedIn;
  // A match goes on while the lobby is away.
  const games = name === "match" ? learnGames().catch(ignoring()) : learnGames();
  const [screen] = await Promise.all([load(name), identify(), games]);
  const needsLogin = !["link", "rules"].includes(name);
  return (ending.value && needsLogin ? await load("sign-in") : screen)(id, left);
}

/** Takes a provider's answer out of the address, and puts back the screen that was left for it. */
function takeProviderAnswer() {
  if (!/[?&](state|error)=/.test(location.search)) return "";
  const answer = location.href;
  history.replaceState(null, "", location.pathname + (errands().visit?.from ?? ""));
  return answer;
}

// Any action may simply throw the server's refusal.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  if (event.reason.reason !== "CANCELLED") toast(explain(event.reason));
});

document.documentElement.lang = locale;
fill(document.body, navigation(), main);
const providerAnswer = takeProviderAnswer();
const firstScreen = new Promise((shown) => startRouting((...route) => show(...route).then(shown)));
firstScreen.then(async () => {
  if (!Object.keys(errands()).length) return;
  await (await import("./account/resume.js")).resumeErrands(providerAnswer);
});
watchNotifications();
watchForSummons();
startMusic();
// Once the first screen is up, so that no later click waits for the network. The table comes first.
requestAnimationFrame(async () => {
  await Promise.allSettled([firstScreen.then(() => load("match"))]);
  await Promise.allSettled(Object.keys(SCREENS).map(load));
  keepReady([...BOT_FACES, "back.svg", ...allFaces()]);
});
