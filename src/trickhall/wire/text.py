"""Turns what someone typed into one clean line."""

import re
import unicodedata

from grpc import StatusCode

from .refusal import Refusal

MAX_LENGTH = 500

# Controls other than white space, and marks that would turn the writing direction of what follows.
# Joiners stay: emoji, Persian and the scripts of India need them.
_DROPPED = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")


def one_line(typed: str, field: str) -> str:
    line = " ".join(_DROPPED.sub("", typed).split())
    # Normalizing a long run of marks takes quadratic time, and it shortens by four times at most.
    if len(line) <= 4 * MAX_LENGTH:
        line = unicodedata.normalize("NFC", line)
    if len(line) > MAX_LENGTH:
        message = f"{field} has {len(line):,} characters, and may have {MAX_LENGTH}"
        raise Refusal(StatusCode.INVALID_ARGUMENT, "MESSAGE_TOO_LONG", message)
    return line


def message_text(typed: str) -> str:
    line = one_line(typed, "the message")
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in line):
        raise Refusal(StatusCode.INVALID_ARGUMENT, "MESSAGE_EMPTY", "the message is empty")
    return line
