"""Table's own settings."""

from pydantic import Field, field_validator

from trickhall.runtime.public import origin_of
from trickhall.runtime.settings import Settings


class TableSettings(Settings):
    lease_seconds: float = Field(
        1.5, ge=1, description="How long a replica may be silent before others take its matches."
    )
    reconnect_grace: float = Field(
        30, ge=0, description="Seconds that a clock waits for a player whom an outage cut off."
    )
    join_seconds: float = Field(
        30, gt=0, description="How long a rated match waits for everyone before it is called off."
    )
    away_grace: float = Field(
        60, ge=0.1, description="Seconds to return to a rated seat that was lost to timeouts."
    )
    front_url: str | None = Field(
        None,
        description="Where table can reach web, best through the gateway, such as "
        "`https://play.example.com`. While it does not answer, nobody who is cut off loses time.",
    )
    idle_seconds: float = Field(
        60, gt=0, description="How long a solo match that nobody is connected to stays in memory."
    )
    heartbeat_seconds: float = Field(
        10, gt=0, le=10, description="How long a stream may be quiet before it gets a heartbeat."
    )
    max_lag: float = Field(
        0.15, gt=0, description="The seconds of lag past which one replica refuses new matches."
    )
    max_matches: int = Field(
        5000, ge=1, description="The live matches past which one replica refuses new ones."
    )

    @field_validator("front_url")
    @classmethod
    def _as_origin(cls, text: str | None) -> str | None:
        return text and origin_of(text)
