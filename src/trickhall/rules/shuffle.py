"""Derives every deal of a match from its seed, by a method that any language can repeat."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from trickhall.games.cards import SUIT_LETTERS, SUITS, Suit, card_of, rank_of, suit_of
from trickhall.games.catalog import Rules
from trickhall.games.state import DealtCards

from .engine import DEALING

SEED_BYTES = 32
UNCHANGED = tuple(SUITS)


class Shuffle(NamedTuple):
    """A seed that many matches may share, and a disguise for it."""

    seed: bytes
    suits: tuple[Suit, ...] = UNCHANGED
    """What each suit becomes."""

    def __str__(self) -> str:
        return f"{self.seed.hex()}/{''.join(SUIT_LETTERS[suit] for suit in self.suits)}"

    @classmethod
    def parse(cls, text: str) -> "Shuffle":
        seed, _, letters = text.partition("/")
        return cls.checked(seed, tuple(map(SUIT_LETTERS.find, letters)))

    @classmethod
    def checked(cls, seed: str, suits: tuple[Suit, ...]) -> "Shuffle":
        shuffle = cls(bytes.fromhex(seed), suits or UNCHANGED)
        if len(shuffle.seed) != SEED_BYTES or tuple(sorted(shuffle.suits)) != UNCHANGED:
            raise ValueError("a shuffle has a seed of 64 hex digits, and each suit once")
        return shuffle


def digest_of(match_id: str, shuffles: Sequence[Shuffle]) -> bytes:
    """The seed of a match on given cards. The id keeps it from telling who has the same ones."""
    parts = (shuffle.seed + bytes(shuffle.suits) for shuffle in shuffles)
    return sha256(match_id.encode() + b"".join(parts)).digest()


def shuffle_for(seed: bytes, shuffles: Sequence[Shuffle], number: int) -> Shuffle:
    """What a deal of a match comes from."""
    return shuffles[min(number, len(shuffles) - 1)] if shuffles else Shuffle(seed)


def seed_commitment(seed: bytes) -> str:
    """What is announced before play: the seed's SHA-256, in hex."""
    return sha256(seed).hexdigest()


def drawn_dealer(seed: bytes, seats: int) -> int:
    return int.from_bytes(sha256(seed + b"dealer").digest()) % seats


def shuffled_deal(
    seed: bytes, rules: Rules, number: int, dealer: int, suits: tuple[Suit, ...] = UNCHANGED
) -> DealtCards:
    """Sorts the deck by a hash of each card, which favours no order, and hands it out."""
    game = DEALING[rules.game]
    prefix = seed + number.to_bytes(4)
    shuffled = sorted(game.deck(rules), key=lambda card: sha256(prefix + card.to_bytes()).digest())
    if suits != UNCHANGED:
        trump = game.fixed_trump(rules, number)
        others = (suit for suit in suits if suit != trump)
        becomes = [suit if suit == trump else next(others) for suit in SUITS]
        shuffled = [card_of(becomes[suit_of(card)], rank_of(card)) for card in shuffled]
    return game.hand_out(rules, number, dealer, shuffled)
