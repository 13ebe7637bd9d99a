"""The operator's word filter."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from trickhall.wire.refusal import bad_request

MAX_ENTRY = 50
WILDCARD = "*"


class WordFilter:
    """Its time depends on how many lengths of entry there are, not on how many entries."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._patterns = {_pattern(entry) for entry in entries}
        self._lengths = {len(pattern) for pattern in self._patterns}

    def masked(self, text: str) -> str:
        if not self._patterns:
            return text
        folded, origins = _fold(text)
        hidden: set[int] = set()
        for length in self._lengths:
            for start in range(len(folded) - length + 1):
                if (found := folded[start : start + length]) in self._patterns:
                    first = start + found.startswith(" ")
                    past = start + length - found.endswith(" ")
                    hidden.update(range(origins[first], max(origins[past], origins[past - 1] + 1)))
        return "".join(
            "*" if place in hidden and character != " " else character
            for place, character in enumerate(text)
        )


def checked_entry(typed: str) -> str:
    """The one spelling under which an entry is stored."""
    entry = " ".join(typed.replace("\ufeff", "").split())
    if len(entry) > MAX_ENTRY:
        raise bad_request(f"the entry {entry[:MAX_ENTRY]!r}… has over {MAX_ENTRY} characters")
    if not _pattern(entry).strip():
        raise bad_request(f"the entry {entry!r} has no letter")
    return unicodedata.normalize("NFC", entry.lower())


def _pattern(entry: str) -> str:
    pattern, _ = _fold(entry.strip(WILDCARD))
    if entry.startswith(WILDCARD):
        pattern = pattern.lstrip()
    return pattern.rstrip() if entry.endswith(WILDCARD) else pattern


def _fold(text: str) -> tuple[str, list[int]]:
    """The text as " word word ", and for each character of that, its place in the text.

    The list has one more place at its end, so that any slice has an end.
    """
    folded, origins = [" "], [0]
    for place, character in enumerate(text + " "):
        for plain in _plain(character):
            if plain != " " or folded[-1] != " ":
                folded.append(plain)
                origins.append(place)
    return "".join(folded), [*origins, len(text)]


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """A character without case, accents or styling; a space if it parts words; or nothing."""
    plain = ""
    for part in unicodedata.normalize("NFKD", character).casefold():
        category = unicodedata.category(part)
        if category != "Cf" and not ("\u0300" <= part <= "\u036f" or "\ufe00" <= part <= "\ufe0f"):
            plain += part if category[0] in "LMN" else " "
    return plain
