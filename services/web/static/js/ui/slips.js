/** Keeps a press that was meant for one thing from landing on what has just taken its place. */

const CONTROLS = "a, button, label, summary";
/** What can turn up over the page by itself. */
const OVERLAYS = "dialog, [popover], .banner, .away-note > *";
const DOUBLE_PRESS_MS = 350;
const SAME_PLACE_PIXELS = { pointer: 20, finger: 32 };
const REACTION_MS = 250;
/** An overlay that comes this soon after a press is the answer to it. */
const ANSWER_MS = 100;

let last = { timeStamp: -Infinity, x: 0, y: 0 };
/** What the last press that counted was on, and what that said then. */
let pressed = { control: /** @type {Element | null} */ (null), label: "" };
let pointerType = "";
/** Counted down by timers, which wait for a press's own work, however slow the device. */
let pressesAwaitingAnswer = 0;
let isControlHeld = false;
/** @type {(() => void)[]} */
const postponed = [];

export function guardAgainstSlips() {
  const capture = { capture: true };
  // Safari says of every click that a mouse made it.
  addEventListener("pointerdown", (event) => (pointerType = event.pointerType), capture);
  addEventListener("pointerdown", hold, capture);
  addEventListener("pointerup", release, capture);
  addEventListener("pointercancel", release, capture);
  // A menu of the browser's own may have taken the release.
  addEventListener("pointermove", (event) => event.buttons || release(), capture);
  addEventListener("click", awaitAnswer, capture);
  addEventListener("click", judge, capture);
  addEventListener("keydown", (event) => {
    const isOnControl = /** @type {Element} */ (event.target).matches("a, button");
    if (event.repeat && event.key === "Enter" && isOnControl) event.preventDefault();
  });
  new MutationObserver((changes) => {
    if (pressesAwaitingAnswer) return;
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (node instanceof Element && node.matches(OVERLAYS)) holdOff(node);
    }
  }).observe(document.body, { childList: true, subtree: true });
}

/** @param {PointerEvent} event */
function hold({ button, target }) {
  isControlHeld = button === 0 && Boolean(/** @type {Element} */ (target).closest("a, button"));
}

function release() {
  isControlHeld = false;
  // A timer lets the click come first.
  if (postponed.length) setTimeout(catchUp);
}

function catchUp() {
  if (!isControlHeld) for (const change of postponed.splice(0)) change();
}

/**
 * A press is lost if its control is replaced or moved before it ends. Changes keep their order.
 * @param {() => void} change
 */
export function betweenPresses(change) {
  postponed.push(change);
  catchUp();
}

function awaitAnswer() {
  pressesAwaitingAnswer++;
  setTimeout(() => pressesAwaitingAnswer--, ANSWER_MS);
}

/**
 * For as long as it takes to notice a change, presses pass the element by.
 * @param {Element} element
 */
export function holdOff(element) {
  element.classList.add("unready");
  setTimeout(() => element.classList.remove("unready"), REACTION_MS);
}

/** @param {Element} element */
export const isHeldOff = (element) => element.classList.contains("unready");

/**
 * A keyboard's or a screen reader's click has no count, and is aimed at a control and not a place.
 * @param {MouseEvent} click
 */
export const isByFinger = (click) => click.detail > 0 && ["touch", "pen"].includes(pointerType);

/**
 * The second half of a double press counts only on the control that got the first.
 * @param {MouseEvent} event
 */
function judge(event) {
  const { timeStamp, x, y, detail } = event;
  const target = /** @type {Element} */ (event.target);
  const control = target.closest(CONTROLS);
  const label = control?.textContent ?? "";
  const reach = SAME_PLACE_PIXELS[isByFinger(event) ? "finger" : "pointer"];
  const isQuick = timeStamp - last.timeStamp < DOUBLE_PRESS_MS;
  // The system's own count allows for someone who has set a slower double click.
  const isDouble =
    (detail === 2 || (detail > 0 && isQuick)) && Math.hypot(x - last.x, y - last.y) < reach;
  last = detail ? { timeStamp, x, y } : { timeStamp, x: Number.NaN, y: Number.NaN };
  if (isDouble && ((control ?? target) !== pressed.control || label !== pressed.label)) {
    event.stopPropagation();
    event.preventDefault();
  } else pressed = { control: control ?? target, label };
}
