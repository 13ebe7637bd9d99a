"""Derives every deal of a match from its seed, by a method that any language can repeat."""

from hashlib import sha256

from trickhall.games.catalog import Rules
from trickhall.games.state import DealtCards

from .engine import DEALING

SEED_BYTES = 32


def seed_commitment(seed: bytes) -> str:
    """What is announced before play: the seed's SHA-256, in hex."""
    return sha256(seed).hexdigest()


def drawn_dealer(seed: bytes, seats: int) -> int:
    return int.from_bytes(sha256(seed + b"dealer").digest()) % seats


def shuffled_deal(seed: bytes, rules: Rules, number: int, dealer: int) -> DealtCards:
    """Sorts the deck by a hash of each card, which favours no order, and hands it out."""
    game = DEALING[rules.game]
    prefix = seed + number.to_bytes(4)
    shuffled = sorted(game.deck(rules), key=lambda card: sha256(prefix + card.to_bytes()).digest())
    return game.hand_out(rules, number, dealer, shuffled)
