"""The kinds of announcement, by the names that webhooks give them."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

MATCH_ENDED, MATCH_OPENED, MATCH_VOIDED = "match.ended", "match.opened", "match.voided"
TOURNAMENT_FINISHED, REPORT_MADE = "tournament.finished", "report.made"

STREAMED = (MATCH_ENDED, MATCH_OPENED, MATCH_VOIDED, TOURNAMENT_FINISHED)
POSTED = (MATCH_ENDED, MATCH_VOIDED, TOURNAMENT_FINISHED, REPORT_MADE)


def field_of(event: str) -> str:
    """Of `Announcement`."""
    return event.replace(".", "_")


class Item(NamedTuple):
    """An announcement to be stored. One whose id is there already is passed over."""

    id: str
    event: str
    at: datetime
    match_id: UUID | None = None
    body: bytes | None = None
    awaits: str | None = None

    @classmethod
    def of(cls, event: str, subject: object, at: datetime) -> "Item":
        return cls(f"{field_of(event)}_{subject}", event, at)
