"""Output that is safe for a terminal, or meant for a program."""

import json
import re

# Control characters, line separators, overrides of the writing direction, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with a `�` for anything that could steer a terminal. It is still not markup."""
    return _UNPRINTABLE.sub("�", text)


def count_of(matches: int) -> str:
    return "1 match" if matches == 1 else f"{matches:,} matches"


def print_json(value: object) -> None:
    """One line, flushed, as a program may be waiting for it."""
    print(json.dumps(value, separators=(",", ":")), flush=True)
