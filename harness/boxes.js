/** Measures what is on the screen, and says what is cut, covered or squeezed. */
() => {
  /** What hides whatever is under it on the felt. */
  const SOLID = ".prompt > *, .bubble > *, .plate, .portrait, .chip, .facts, .fan.open, .away-note";
  const CONTROL = "button, a.button, input:not([type=radio]), select";
  const PICTURE = ".card:not(.back), .avatar, .qr";
  /** What words must stay inside. */
  const FRAME = `${CONTROL}, label, nav a, td, th, .chip, .pill, .plate, .question, .panel, .game,
    .chair, .figures > *, dialog, .banner > *, .toast`;
  /** These may end in an ellipsis, since they are whole elsewhere. */
  const SHORTENED = ".name, .names, .bubble bdi";
  /** These overlap each other by design. */
  const HEAPS = ".hand, .trick, .fan, .stock, .art, .card-row, .faces, .shuffling";
  const SLACK = 2;

  const faults = new Set();
  const style = (element) => getComputedStyle(element);
  const box = (element) => element.getBoundingClientRect();
  const shrunk = ({ left, top, right, bottom }, x, y = x) =>
    new DOMRect(left + x, top + y, right - left - 2 * x, bottom - top - 2 * y);
  const common = (a, b) => {
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
    return right - left > SLACK && bottom - top > SLACK
      ? new DOMRect(left, top, right - left, bottom - top)
      : null;
  };
  const fitsAcross = (a, b) => a.left >= b.left - SLACK && a.right <= b.right + SLACK;
  const fitsDown = (a, b) => a.top >= b.top - SLACK && a.bottom <= b.bottom + SLACK;
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.closest(".felt, option") &&
    lineage(element).every((each) => style(each).clipPath === "none");
  const nameOf = (element) => {
    const words = element.alt || element.ariaLabel || element.textContent.trim().slice(0, 24);
    const place = element.closest("[data-place]")?.dataset.place;
    return [element.classList[0] ?? element.localName, words && `"${words}"`, place]
      .filter(Boolean)
      .join(" ");
  };

  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter(isShown);
  const isEnlarged = style(document.body).fontSize !== "16px";
  const scope = all("dialog[open]").at(-1) ?? document.body;
  const window = new DOMRect(0, 0, innerWidth, innerHeight);

  const things = all(`${SOLID}, ${CONTROL}, ${PICTURE}`, scope).map((element) => {
    // The box round a card that is turned, or round a disc, is larger than it is.
    const margin = element.matches(".card, .hand *, .portrait, .avatar") ? 0.1 : 0;
    return { element, rect: shrunk(box(element), margin * box(element).width) };
  });
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [node, element] = [texts.currentNode, texts.currentNode.parentElement];
    if (!node.data.trim() || !isShown(element)) continue;
    const range = new Range();
    range.selectNode(node);
    const lines = [...range.getClientRects()];
    for (const line of lines) {
      things.push({ element, rect: shrunk(line, 0, line.height * 0.2), isText: true });
    }
    if (lines.length > 1 && !element.closest(SHORTENED)) checkWords(node, range);
  }

  /** A word may be broken only if it would fill most of the screen. */
  function checkWords(node, range) {
    for (const { 0: word, index } of node.data.matchAll(/(?<!\S)(\p{L}{2,14}|−?\d{1,5})(?![\p{L}\d])/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const parts = [...range.getClientRects()].filter((part) => part.width > 1);
      const width = parts.reduce((sum, part) => sum + part.width, 0);
      if (parts.length > 1 && width < Math.min(innerWidth, 400) * 0.62) {
        faults.add(`"${word}" is broken in ${nameOf(node.parentElement)}`);
      }
    }
  }

  /** Leaves in `thing.rect` the part that is in sight, and in `thing.layer` what it moves with. */
  function checkEdges(thing) {
    const { element, isText } = thing;
    const shortened = isText && element.closest(SHORTENED);
    const { width } = thing.rect;
    let [whole, scrolls, isInTable] = [thing.rect, false, false];
    for (const each of lineage(isText ? element : element.parentElement)) {
      const { overflowX, overflowY, position } = style(each);
      const [edges, clips] = [box(each), overflowX !== "visible" || overflowY !== "visible"];
      // A table cannot reflow, and so may be scrolled sideways once its text is enlarged.
      isInTable ||= isEnlarged && overflowX === "auto" && Boolean(each.querySelector("table"));
      // A replay's caption may be scrolled, but not a question with the clock running.
      const mayScroll = !each.matches(".prompt") || document.querySelector(".player");
      scrolls ||= overflowY === "auto" && each.scrollHeight > each.clientHeight && mayScroll;
      if (clips && shortened && !scrolls && each.matches(`${SHORTENED}, .row > .grow > *`)) {
        whole = common(whole, edges) ?? edges;
        const least = Math.min(width, 2 * Number.parseFloat(style(element).fontSize));
        if (edges.width < least - SLACK) faults.add(`${nameOf(element)} has no room`);
      }
      if (clips || (isText && each.matches(FRAME) && !element.closest(".bubble, .dealer, .clock"))) {
        if (!(isInTable || fitsAcross(whole, edges)) || !(scrolls || fitsDown(whole, edges))) {
          faults.add(`${nameOf(element)} ${clips ? "is cut by" : "spills from"} ${nameOf(each)}`);
        }
      }
      if (clips) thing.rect &&= common(thing.rect, edges);
      if (position === "fixed") break;
    }
    const isFloating = (each) =>
      ["fixed", "sticky"].includes(style(each).position) ||
      each.matches(".banner, .quick, .connection") ||
      (each.matches("aside > .open") && style(each).position === "absolute");
    thing.layer = lineage(element).find(isFloating);
    const isFixed = lineage(element).some((each) => style(each).position === "fixed");
    if (!(isInTable || fitsAcross(whole, window)) || (isFixed && !scrolls && !fitsDown(whole, window))) {
      faults.add(`${nameOf(element)} is off the screen`);
    }
  }

  function mayMeet(a, b) {
    const share = (selector) => a.closest(selector)?.contains(b);
    const isOnPortrait = (one, other) => one.closest(".portrait") && other.closest(".plate");
    return (
      a.contains(b) ||
      b.contains(a) ||
      share(`${HEAPS}, .portrait`) ||
      (share(".seat") && (isOnPortrait(a, b) || isOnPortrait(b, a))) ||
      // What someone says may hide their own face.
      (share(".seat") && [a, b].every((each) => each.closest(".bubble, .portrait"))) ||
      (share(".row") && [a, b].every((each) => each.matches(".place, .avatar")))
    );
  }

  things.forEach(checkEdges);
  const inSight = things.filter(({ rect }) => rect);
  for (const [index, a] of inSight.entries()) {
    for (const b of inSight.slice(index + 1)) {
      if (a.layer !== b.layer || !common(a.rect, b.rect) || mayMeet(a.element, b.element)) continue;
      const [one, other] = [a, b].map(({ element }) => element.closest(SOLID) ?? element);
      faults.add(`${nameOf(one)} meets ${nameOf(other)}`);
    }
  }

  // In a heap, a card is known by the corner that has its rank and suit.
  for (const card of all(".hand .card, .trick .card, .fan img, .stock img", scope)) {
    const turned = card.closest(".hand > *") ?? card;
    const { x, y, width, height } = box(card);
    const place = new DOMMatrix()
      .translate(x + width / 2, y + height / 2)
      .rotate(Number.parseFloat(style(turned).rotate) || 0)
      .scale(card.offsetWidth, card.offsetHeight);
    for (const down of [-0.38, -0.2]) {
      const spot = place.transformPoint({ x: -0.29, y: down });
      const top = document.elementsFromPoint(spot.x, spot.y).find((each) => each.matches(".card"));
      if (top !== card) faults.add(`${nameOf(card)} is under ${top ? nameOf(top) : "an edge"}`);
    }
    if (card.offsetWidth < 20) faults.add(`${nameOf(card)} is too small to read`);
  }

  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  for (const each of all(".scrolls, .messages, .avatars", scope)) {
    const least = Math.min(each.scrollHeight, 64);
    if (each.clientHeight < least) faults.add(`${nameOf(each)} has no room`);
  }
  for (const composer of isEnlarged ? [] : all("aside .composer", scope)) {
    if (!fitsDown(box(composer), box(composer.closest("section")))) {
      faults.add("the messages push the composer out of sight");
    }
  }
  return [...faults];
};
