import { errands } from "./account/errands.js";
import { watchNotifications } from "./api/notifications.js";
import { ending, ensureSignedIn, findLogin } from "./api/session.js";
import { ignoring } from "./api/transport.js";
import { BOT_FACES } from "./art/bots.js";
import { allFaces } from "./art/cards.js";
import { keepReady } from "./art/ready.js";
import { startMusic } from "./audio/music.js";
import { learnGames } from "./games/terms.js";
import { locale } from "./i18n.js";
import { watchForSummons } from "./lobby/summons.js";
import { startRouting } from "./router.js";
import { home } from "./screens/home.js";
import { fill } from "./ui/dom.js";
import { main, present } from "./ui/frame.js";
import { navigation } from "./ui/shell.js";
import { guardAgainstSlips } from "./ui/slips.js";

/** @type {Record<string, () => Promise<import("./router.js").Screen>>} */
const SCREENS = {
  account: async () => (await import("./screens/account.js")).ownAccount,
  challenge: async () => (await import("./screens/challenge.js")).challenge,
  daily: async () => (await import("./screens/daily.js")).daily,
  friends: async () => (await import("./screens/friends.js")).friends,
  history: async () => (await import("./screens/history.js")).history,
  join: async () => (await import("./screens/join.js")).join,
  link: async () => (await import("./screens/sign-in.js")).link,
  match: async () => (await import("./screens/match.js")).match,
  profile: async () => (await import("./screens/profile.js")).profile,
  queue: async () => (await import("./screens/queue.js")).queue,
  rankings: async () => (await import("./screens/rankings.js")).rankings,
  replay: async () => (await import("./screens/replay.js")).replay,
  room: async () => (await import("./screens/room.js")).room,
  rules: async () => (await import("./screens/rules.js")).rules,
  shared: async () => (await import("./screens/replay.js")).shared,
  tournament: async () => (await import("./screens/tournament.js")).tournament,
  tournaments: async () => (await import("./screens/tournaments.js")).tournaments,
  "sign-in": async () => (await import("./screens/sign-in.js")).signIn,
  unfinished: async () => (await import("./screens/unfinished.js")).unfinished,
};
/** These make no guest of someone who is about to sign in. */
const WAYS_IN = ["link", "sign-in"];
/** By then, what the click itself asked for has come. */
const AFTER_THE_CLICK_MS = 1000;

/** Even for a module that is there, `import()` walks all that it imports, a task at a time. */
const loaded = /** @type {Map<string, import("./router.js").Screen>} */ (new Map());

/** @param {string} name */
async function load(name) {
  if (!Object.hasOwn(SCREENS, name)) return home;
  const screen = loaded.get(name) ?? (await SCREENS[name]());
  loaded.set(name, screen);
  return screen;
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
  const needsLogin = !["link", "rules", "shared"].includes(name);
  return (ending.value && needsLogin ? await load("sign-in") : screen)(id, left);
}

/** Takes a provider's answer out of the address, and puts back the screen that was left for it. */
function takeProviderAnswer() {
  if (!/[?&](state|error)=/.test(location.search)) return "";
  const answer = location.href;
  history.replaceState(null, "", location.pathname + (errands().visit?.from ?? ""));
  return answer;
}

document.documentElement.lang = locale;
fill(document.body, navigation(), main);
const providerAnswer = takeProviderAnswer();
const firstScreen = new Promise((shown) =>
  startRouting((name, id, left) => present(() => build(name, id, left), left).then(shown)),
);
firstScreen.then(async () => {
  if (!Object.keys(errands()).length) return;
  await (await import("./account/resume.js")).resumeErrands(providerAnswer);
});
guardAgainstSlips();
watchNotifications();
watchForSummons();
startMusic();
// So that no click waits for the network: what one click leads to, and the rest once someone stays.
requestAnimationFrame(async () => {
  await Promise.allSettled([firstScreen.then(() => load("match"))]);
  await Promise.allSettled(["rankings", "friends", "history", "rules"].map(load));
  keepReady([...BOT_FACES, "back.svg", ...allFaces()]);
});
const loadTheRest = () => Promise.allSettled(Object.keys(SCREENS).map(load));
addEventListener("click", () => setTimeout(loadTheRest, AFTER_THE_CLICK_MS), { once: true });
