"""The entries of the operator's word filter."""

import unicodedata

from trickhall.runtime.lookalikes import pattern_of
from trickhall.wire.refusal import bad_request

MAX_ENTRY = 50


def checked_entry(typed: str) -> str:
    """The one spelling under which an entry is stored."""
    entry = " ".join(typed.replace("\ufeff", "").split())
    if len(entry) > MAX_ENTRY:
        raise bad_request(f"the entry {entry[:MAX_ENTRY]!r}… has over {MAX_ENTRY} characters")
    if not pattern_of(entry).strip():
        raise bad_request(f"the entry {entry!r} has no letter")
    return unicodedata.normalize("NFC", entry.lower())
