"""Texts that look alike, by the confusable skeletons of Unicode's UTS 39.

Names and the word filter are both compared by these, so that a spelling fools neither.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import icu

EDITION = f"3 {icu.ICU_VERSION}"
"""Changes whenever skeletons do, so that stored ones can be made again."""
WILDCARD = "*"

_CHECKER = icu.SpoofChecker()
# The standard knows no case, and gives the two cases of these Cyrillic letters unrelated
# prototypes: those of Г and Л, and of в, к, м, н, т, ь and з, are joined here with the other's.
_ACROSS_CASES = str.maketrans(dict(zip("ΓɅʙĸʍʜᴛƅɜ", "rлbkmhtb3", strict=True)))
_CAPITAL_BE = "b\u0304"


def skeleton(text: str) -> str:
    """In lower case, but "Ivan" gives "lvan" and "ivan" does not: compare both spellings."""
    lowered = _prototypes(text).replace(_CAPITAL_BE, "б").casefold()
    return _prototypes(lowered)


def _prototypes(text: str) -> str:
    standard: str = _CHECKER.getSkeleton(0, text)
    return standard.translate(_ACROSS_CASES)


class WordFilter:
    """Its time depends on how many lengths of entry there are, not on how many entries."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._patterns = set(map(pattern_of, entries))
        self._lengths = {len(pattern) for pattern in self._patterns}

    def masked(self, text: str) -> str:
        if not (hidden := self.places_in(text)):
            return text
        return "".join(
            "*" if place in hidden and character != " " else character
            for place, character in enumerate(text)
        )

    def places_in(self, text: str) -> set[int]:
        """Where the text has a listed word."""
        places: set[int] = set()
        if not self._patterns:
            return places
        for folded, origins in {_fold(text, as_shown=True), _fold(text, as_shown=False)}:
            for length in self._lengths:
                for start in range(len(folded) - length + 1):
                    if (found := folded[start : start + length]) in self._patterns:
                        first = start + found.startswith(" ")
                        past = start + length - found.endswith(" ")
                        end = max(origins[past], origins[past - 1] + 1)
                        places.update(range(origins[first], end))
        return places


def pattern_of(entry: str) -> str:
    """What is looked for in a folded text. A space at either end stands for a word's edge."""
    pattern, _ = _fold(entry.strip(WILDCARD), as_shown=True)
    if entry.startswith(WILDCARD):
        pattern = pattern.lstrip()
    return pattern.rstrip() if entry.endswith(WILDCARD) else pattern


def _fold(text: str, *, as_shown: bool) -> tuple[str, tuple[int, ...]]:
    """The text as " word word ", and for each character of that, its place in the text.

    There is one more place at the end, so that any slice has an end.
    """
    folded, origins = [" "], [0]
    for place, character in enumerate(text + " "):
        for plain in _plain(character if as_shown else character.lower()):
            if plain != " " or folded[-1] != " ":
                folded.append(plain)
                origins.append(place)
    return "".join(folded), (*origins, len(text))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """A character's skeleton without accents; a space if it parts words; or nothing."""
    plain = ""
    # Taking it apart first would make a final sigma of "ϲ", which looks like a c.
    is_latin_to_the_eye = character.isalpha() and skeleton(character).isascii()
    for part in character if is_latin_to_the_eye else unicodedata.normalize("NFKD", character):
        category = unicodedata.category(part)
        if category == "Cf" or "\u0300" <= part <= "\u036f" or "\ufe00" <= part <= "\ufe0f":
            continue
        if category[0] not in "LMN":
            plain += " "
        elif looks := skeleton(part):
            # A letter that looks like punctuation, wholly or in part, still parts no words.
            plain += "".join(filter(str.isalnum, looks)) or part
    # Whatever its case, a listed word must match, and a capital i looks like an l. An m is kept
    # apart from the r and n of ordinary words.
    return plain.replace("i", "l").replace("rn", "m")
