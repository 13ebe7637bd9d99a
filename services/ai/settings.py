"""The ai service's settings."""

from pydantic import Field

from trickhall.runtime.settings import Settings


class AiSettings(Settings):
    search_processes: int = Field(
        1,
        ge=1,
        le=64,
        description="The processes that search for masters, hints and reviews, a core each.",
    )
    search_on_demand: bool = Field(
        False,
        description="Starts them at the first search, which saves memory until then. That search "
        "goes without, unless it is a review.",
    )
