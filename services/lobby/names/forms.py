"""Display names: what is kept of one as typed, and when two count as the same."""

import secrets
from unicodedata import normalize

import regex
from grpc import StatusCode

from trickhall.runtime.lookalikes import skeleton
from trickhall.wire.refusal import Refusal

MAX_CHARACTERS = 24
# Enough for any emoji or syllable, and too few to pile accents over the next line.
MAX_POINTS_PER_CHARACTER = 10
MAX_TYPED = 1000

# Byte order marks and direction marks come along when a name is pasted. Joiners belong to
# Persian, Indic scripts and emoji, and tags to flags.
_STRAY_MARKS = regex.compile(r"(?V1)[\p{Cf}--[\u200c\u200d\p{Block=Tags}]]")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u2800]")
_FORBIDDEN = regex.compile(r"[\p{Cc}\p{Co}\p{Cn}]")
_VISIBLE = regex.compile(r"[\p{L}\p{N}\p{P}\p{S}]")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode form, spacing or invisible characters."""
    shown = _INVISIBLE.sub("", _STRAY_MARKS.sub("", name[:MAX_TYPED]))
    folded = normalize("NFKC", normalize("NFKD", normalize("NFD", shown).casefold()).casefold())
    return " ".join(folded.split())


def skeletons_of(name: str) -> set[str]:
    """Two names look alike if they share one of these: of the name as shown, or in lower case."""
    shown = " ".join(_INVISIBLE.sub("", name).split())
    return {skeleton(shown), skeleton(name_key(name))}


def checked_name(typed: str, most: int = MAX_CHARACTERS) -> str:
    name = normalize("NFC", " ".join(_STRAY_MARKS.sub("", typed[:MAX_TYPED]).split()))
    characters = regex.findall(r"\X", name)
    if len(typed) > MAX_TYPED or len(characters) > most:
        raise _invalid(f"a name has at most {most} characters")
    if _FORBIDDEN.search(name):
        raise _invalid("a name cannot hold control or unassigned characters")
    if not _VISIBLE.search(name_key(name)):
        raise _invalid("a name needs at least one visible character")
    if max(map(len, characters)) > MAX_POINTS_PER_CHARACTER:
        raise _invalid("a name cannot have so many marks on one letter")
    return name


def guest_name() -> str:
    return f"Guest {10_000_000 + secrets.randbelow(90_000_000)}"


def is_guest_name(name: str) -> bool:
    return bool(regex.fullmatch("Guest [0-9]{8}", name))


def name_taken(name: str) -> Refusal:
    message = f"the name {name} is taken, or looks like one that is"
    return Refusal(StatusCode.ALREADY_EXISTS, "NAME_TAKEN", message)


def _invalid(message: str) -> Refusal:
    return Refusal(StatusCode.INVALID_ARGUMENT, "NAME_INVALID", message)
