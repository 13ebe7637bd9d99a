"""The hundred avatars, drawn by DiceBear from styles that are in the public domain (CC0)."""

import json
from functools import cache
from importlib.resources import files

from dicebear import Avatar, Style

from trickhall.wire.refusal import bad_request

AVATAR_COUNT = 100
STYLES = ("open-peeps", "critters", "lorelei", "pixel-art", "notionists", "clay", "thumbs")
BACKGROUNDS = (
    *("ffd166", "7bdff2", "ff9ebb", "95e1a3", "c3a6ff", "ffb37b"),
    *("8fb8ff", "d9ed72", "ff8f85", "6fe3c9", "f3a8f0"),
)


def checked_avatar(number: int) -> int:
    if not 1 <= number <= AVATAR_COUNT:
        raise bad_request(f"an avatar is a number from 1 to {AVATAR_COUNT}")
    return number


@cache
def avatar_svg(number: int) -> str:
    options = {
        "seed": f"trickhall {number}",
        "backgroundColor": [BACKGROUNDS[number % len(BACKGROUNDS)]],
    }
    return Avatar(_style(STYLES[number % len(STYLES)]), options).to_string()


@cache
def _style(name: str) -> Style:
    return Style(json.loads((files("dicebear_styles") / f"{name}.json").read_bytes()))
