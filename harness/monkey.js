/** The monkey's eyes, put into each page before it loads. */
{
  const CONTROLS = "a[href], button, label, summary, input, select, .banner, tbody tr";
  /** What a program says, and no player should read. */
  const RAW = /undefined|\bnull\b|NaN|\[object|Error\b|\{\w+[|}]|[A-Z]{3,}_[A-Z]{3,}|\w_id\b|UUID/;
  const ENGLISH = /\b[A-Za-z][a-z]+ [a-z]{2,}\b/;
  /** Players' own words, and codes. */
  const QUOTED = "bdi, .bubble, .hashes, .secret, .code";

  const sockets = new Set();
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      sockets.add(this);
    }
  };

  const noted = (key) => JSON.parse(sessionStorage[`monkey.${key}`] ?? "[]");
  const note = (key, value) => {
    sessionStorage[`monkey.${key}`] = JSON.stringify([...noted(key), value]);
  };
  const nameOf = ({ kind, bid, suit, card }) =>
    kind === "MOVE_KIND_CARD" ? card : `${kind}-${bid}-${suit}`;

  addEventListener(
    "touchstart",
    ({ target }) => {
      const { card, move } = target.closest("button")?.dataset ?? {};
      note("touched", card ?? move ?? "");
    },
    { capture: true },
  );
  addEventListener("DOMContentLoaded", async () => {
    if (!document.querySelector("script[type=module]")) return;
    const { prototype } = (await import("/sdk/match-link.js")).MatchLink;
    const { act } = prototype;
    prototype.act = function (turnId, move) {
      note("moves", nameOf(move));
      return act.call(this, turnId, move);
    };
    // A message may come and go between two looks.
    new MutationObserver(() => {
      for (const each of document.querySelectorAll("[role=alert]")) read(each);
    }).observe(document.body, { childList: true, subtree: true });
  });

  function read(root) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const isTranslated = document.documentElement.lang !== "en";
    while (texts.nextNode()) {
      const { data, parentElement } = texts.currentNode;
      if (parentElement.closest(QUOTED)) continue;
      if (RAW.test(data) || (isTranslated && ENGLISH.test(data))) note("raw", data);
    }
  }

  /** A place on the control at which a finger would reach it. */
  function spotOn(control) {
    const { x, y, width, height } = control.getBoundingClientRect();
    return [0.5, 0.15]
      .map((across) => ({ x: x + width * across, y: y + height * 0.4 }))
      .find((spot) => control.contains(document.elementFromPoint(spot.x, spot.y)));
  }

  window.monkey = {
    cutSockets: () => sockets.forEach((socket) => socket.close()),

    /** Scrolls to the control that `chance`, from 0 to 1, picks. */
    aim(chance, shunned) {
      const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
      const controls = [...scope.querySelectorAll(CONTROLS)].filter(
        (each) =>
          each.checkVisibility() &&
          !each.closest(".top nav, .brand") &&
          !shunned.includes(each.textContent),
      );
      // At a table, the moves get half of the taps.
      const moves = controls.filter((each) => each.matches(".offers *, .hand.choosing *"));
      const choice = moves.length && chance < 0.5 ? moves : controls;
      const first = Math.floor(((chance * 2) % 1) * choice.length);
      for (const control of [...choice.slice(first), ...choice.slice(0, first)]) {
        if (!spotOn(control)) control.scrollIntoView({ block: "center" });
        const spot = spotOn(control);
        if (!spot) continue;
        const label = control.ariaLabel ?? control.textContent.slice(0, 30);
        return { ...spot, label, isField: control.matches("input:not([type]), [type=text]") };
      }
    },

    /** Since the last look: the moves under a finger, the moves made, and raw words shown. */
    look() {
      read(document.body);
      const seen = { touched: noted("touched"), moves: noted("moves"), raw: noted("raw") };
      for (const key of Object.keys(seen)) sessionStorage.removeItem(`monkey.${key}`);
      return seen;
    },

    /** Why a player would be stuck here, if they would. */
    deadEnd() {
      const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
      const main = document.querySelector("main");
      if (!main?.innerText.trim()) return "the screen is blank";
      if (document.querySelector("[aria-busy=true]:not(.button)")) return "it is still loading";
      if (document.querySelector(".connection .pill")?.checkVisibility()) return "it is cut off";
      const ways = dialog
        ? dialog.querySelectorAll("header button")
        : document.querySelectorAll(".top nav a, .bar > :first-child");
      if (dialog) dialog.scrollTop = 0;
      const isCovered = document.querySelector(":popover-open");
      return isCovered || [...ways].some(spotOn) ? "" : "there is no way out";
    },
  };
}
