"""The hundred avatars, which `scripts/draw_avatars.py` drew."""

from functools import cache
from importlib.resources import files

from trickhall.wire.refusal import bad_request

AVATAR_COUNT = 100


def checked_avatar(number: int) -> int:
    if not 1 <= number <= AVATAR_COUNT:
        raise bad_request(f"an avatar is a number from 1 to {AVATAR_COUNT}")
    return number


@cache
def avatar_svg(number: int) -> str:
    return (files(__package__) / "pictures" / f"{number:03}.svg").read_text("utf-8")
