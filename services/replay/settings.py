"""The replay service's settings."""

from pydantic import Field

from trickhall.runtime.settings import Settings


class ReplaySettings(Settings):
    cheat_search_share: float = Field(
        0.1,
        ge=0,
        le=1,
        description="The share of one core, in ai and replay together, that may go on looking for "
        "cheats. 0 turns that off.",
    )
    cheat_search_seconds: float = Field(
        30, gt=0, le=300, description="How long it rests once it has studied every match."
    )
