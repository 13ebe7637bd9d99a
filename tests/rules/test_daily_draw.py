from collections import Counter
from hashlib import sha256

from trickhall.rules import Game
from trickhall.rules.daily import Draw, pool_size

DRAW = Draw(Game.TRICK_CALL, bytes(32))


def test_the_draw_is_as_documented():
    def lot(label, *numbers):
        return sha256(bytes(32) + label + b"".join(n.to_bytes(4) for n in numbers)).digest()

    variant = int.from_bytes(lot(b"variant", 45, 10)) % 34
    assert DRAW.variants(45, 1)[2] == variant
    assert DRAW.shuffles(45, 1)[2].seed == lot(b"cards", 1, variant)


def test_a_second_account_seldom_meets_a_deal_again_and_then_in_disguise():
    pairs = [
        (first, second)
        for entrant in range(1, 400, 2)
        for first, second in zip(
            DRAW.shuffles(entrant, 0), DRAW.shuffles(entrant + 1, 0), strict=True
        )
    ]
    same = [(first, second) for first, second in pairs if first.seed == second.seed]
    assert 0 < len(same) < len(pairs) / pool_size(1)
    assert sum(first == second for first, second in same) < len(same) / 4


def test_the_pool_grows_so_that_a_deal_has_about_twenty_holders_in_any_large_field():
    holders = Counter(DRAW.variants(entrant, 0)[0] for entrant in range(1, 5001))
    assert 16 < 5000 / len(holders) < 24
