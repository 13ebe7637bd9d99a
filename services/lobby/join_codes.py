"""The codes by which players find a room, a tournament or a challenge."""

import secrets
from unicodedata import normalize

ROOM_CODE_LENGTH = 6
# No two of these look alike, and without vowels they spell nothing.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
# The Cyrillic letters that look the same, for a code read off a screen.
_LOOKALIKES = str.maketrans("ВСНКМРТХ", "BCHKMPTX")


def new_code(length: int = ROOM_CODE_LENGTH) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def read_code(typed: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKC", typed).upper())).translate(_LOOKALIKES)


def end_of_link(typed: str) -> str:
    """A whole link may be pasted in place of its code."""
    return typed.strip().rstrip("/").rpartition("/")[2]
