"""Draws the lobby's avatars with DiceBear. Run it from the project's root.

The pictures are kept in the repository, so that a player's never changes with a new DiceBear.
"""

import json
import sys
from importlib.resources import files
from pathlib import Path

from dicebear import Avatar, Style

COUNT = 100
FOLDER = Path("services/lobby/players/pictures")
STYLES = ("open-peeps", "critters", "lorelei", "pixel-art", "sprouts", "voxel-bot", "voxel-art")
BACKGROUNDS = (
    *("ffd166", "7bdff2", "ff9ebb", "95e1a3", "c3a6ff", "ffb37b"),
    *("8fb8ff", "d9ed72", "ff8f85", "6fe3c9", "f3a8f0"),
)


def public_domain_style(name: str) -> Style:
    definition = json.loads((files("dicebear_styles") / f"{name}.json").read_bytes())
    if not definition["meta"]["license"]["name"].startswith("CC0"):
        sys.exit(f"the style {name} is not under CC0")
    return Style(definition)


def draw() -> None:
    styles = [public_domain_style(name) for name in STYLES]
    FOLDER.mkdir(exist_ok=True)
    for number in range(1, COUNT + 1):
        background = BACKGROUNDS[number % len(BACKGROUNDS)]
        options = {"seed": f"trickhall {number}", "backgroundColor": [background]}
        picture = Avatar(styles[number % len(styles)], options)
        (FOLDER / f"{number:03}.svg").write_text(picture.to_string(), "utf-8")


if __name__ == "__main__":
    draw()
