"""On the smallest phones, upright or on their side, nothing hides what a move depends on."""

from harness.browser import PHONE
from tests.web.positions import CALL_ON_THE_LEFT, LAST_TO_PLAY, duel, trick_call

SIZES = [(320, 568), (360, 640), (844, 340)]
# A card is known by the corner that has its rank and suit.
HIDDEN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (each) => each.getBoundingClientRect();
  const corner = (card) => new DOMRect(box(card).x + 4, box(card).y + 4, box(card).width / 3, 20);
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const wanted = all(".trick .card, .stock .card:not(.back), .chip, .fact b");
  const covered = wanted.flatMap((each) => {
    const place = each.matches(".card") ? corner(each) : box(each);
    return all(".prompt > *, .plate, .portrait, .chip")
      .filter((other) => other !== each && meet(place, box(other)))
      .map((other) => `${other.className} covers ${each.alt ?? each.textContent}`);
  });
  const cut = all(".bar small, .offers").filter((each) => each.scrollWidth > each.clientWidth + 1);
  return [...covered, ...cut.map((each) => `${each.textContent} is cut`)];
}"""
WHOLE_SUITS = [" ".join(rank + suit for rank in "789TJQKA") for suit in "CDHS"]


async def test_nothing_that_matters_is_covered_or_cut(visit, site):
    me = await visit(locale="uk", **PHONE)
    eight_cards = trick_call(WHOLE_SUITS, 0, "bid 1", "bid 1", "bid 1", deals="down")
    for position in (duel(), LAST_TO_PLAY, CALL_ON_THE_LEFT, eight_cards):
        await me.sit_at_record(site, position)
        await me.turn()
        for width, height in SIZES:
            await me.page.set_viewport_size({"width": width, "height": height})
            assert await me.page.evaluate(HIDDEN) == [], (width, position)
    assert (await me.page.locator("[data-place=bottom] .name").inner_text()).startswith("Гість ")
