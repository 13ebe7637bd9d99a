"""Names that would pass for staff, a bot, the product, a guest or a deleted player."""

from collections.abc import Iterator
from itertools import product

import regex

from trickhall.runtime.lookalikes import WordFilter

from .forms import name_key, skeletons_of

# Refused wherever they stand in a name.
_WORDS = WordFilter(
    [
        *("admin*", "sysadmin*", "moderator*", "gamemaster", "game master"),
        *("адмін*", "админ*", "модератор*", "модерація", "модерация"),
        *("техпідтримка", "техподдержка", "служба підтримки", "служба поддержки"),
        *("trickhall*", "trick hall", "трікхол*", "трикхол*"),
        *("former player", "колишній гравець", "бывший игрок"),
    ]
)

_STAFF = (
    *("mod", "operator", "staff", "support", "system", "server", "official", "security"),
    *("модер", "оператор", "система", "сервер", "персонал", "підтримка", "поддержка"),
)
_OF_STAFF = ("", "the", "game", "team", "tech", "official", "гри", "игры", "команда")
_BOT = ("bot", "бот")
_OF_BOT = (
    *("", "the", "easy", "normal", "medium", "expert", "master"),
    *("легкий", "середній", "експерт", "лёгкий", "средний", "эксперт"),
)
_GONE = ("deleted", "видалений", "видалено", "удалённый", "удалён", "удалено")
_OF_GONE = (
    *("", "player", "user", "account"),
    *("гравець", "користувач", "акаунт", "игрок", "пользователь", "аккаунт"),
)
# What the browser calls the bots, and the player at their own seat.
_CHARACTERS = (
    *("cat", "fox", "owl", "bear", "you"),
    *("кіт", "лис", "сова", "ведмідь", "кот", "лиса", "медведь", "ви", "вы"),
)
# Refused only as the whole name, with or without a number: "Smooth Operator" is welcome.
_WHOLE_NAMES = WordFilter(
    [
        *_CHARACTERS,
        *(
            "".join(words)
            for kind in ((_STAFF, _OF_STAFF), (_BOT, _OF_BOT), (_GONE, _OF_GONE))
            for pair in product(*kind)
            for words in (pair, reversed(pair))
        ),
    ]
)
_REAL_NAMES = ("kit",)
"""These only share a skeleton with a reserved name in another script."""

# The browser shows a guest's name in its own language.
_GUEST = regex.compile(
    r"\L<words> ?[ol2-9]{8}",
    words=[each for word in ("Guest", "Гість", "Гость") for each in skeletons_of(word)],
)
_PIECE = regex.compile(r"[\p{L}\p{M}\p{N}\p{Cf}]+")
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_NUMBER = regex.compile(r"\p{N}+")
_OUTER_NUMBER = regex.compile(r"^\p{N}+|\p{N}+$")


def is_reserved(name: str) -> bool:
    if name_key(name) in _REAL_NAMES:
        return False
    pieces = _PIECE.findall(name)
    whole = "".join(pieces)
    unnumbered = "".join(piece for piece in pieces if not piece.isnumeric())
    return (
        has_listed_word(name, _WORDS)
        or any(map(_WHOLE_NAMES.places_in, (whole, unnumbered, _OUTER_NUMBER.sub("", whole))))
        or any(map(_GUEST.fullmatch, skeletons_of(name)))
    )


def has_listed_word(name: str, words: WordFilter) -> bool:
    return any(map(words.places_in, _readings(name)))


def _readings(name: str) -> Iterator[str]:
    """A name runs its words together, or spaces one out, more often than a sentence does."""
    yield name
    yield _HUMP.sub(" ", name)
    yield _HUMP.sub(" ", _NUMBER.sub(" ", name))
    yield _OUTER_NUMBER.sub("", name)
    if all(len(piece) == 1 for piece in _PIECE.findall(name)):
        yield "".join(_PIECE.findall(name))
