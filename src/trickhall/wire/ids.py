"""Identifiers of matches, players and rooms."""

import secrets
import time
from uuid import UUID

from .refusal import bad_request


def new_id() -> UUID:
    """A version 7 UUID: ids made later sort later, which keeps index writes together."""
    milliseconds = time.time_ns() // 1_000_000
    version, variant = 7 << 76, 2 << 62
    noise = secrets.randbits(12) << 64 | secrets.randbits(62)
    return UUID(int=milliseconds << 80 | version | variant | noise)


def parse_id(text: str, field: str) -> UUID:
    try:
        return UUID(text.strip())
    except ValueError:
        raise bad_request(f"{field} must be a UUID") from None
