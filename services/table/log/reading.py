"""Reads a match's stored commits, or sets the match aside."""

from uuid import UUID

import structlog
from google.protobuf.message import DecodeError

from trickhall.wire.events import UnreadableLog

from .. import refusals
from ..match.history import History

log = structlog.get_logger()


def read_history(match_id: UUID, bodies: list[bytes]) -> History:
    """A match that cannot be read is refused, alone, and left as it is for a later release."""
    if not bodies:
        raise refusals.match_not_found()
    try:
        return History(bodies)
    except (UnreadableLog, DecodeError) as error:
        log.error("a match is in quarantine", match_id=match_id, cause=error)
        raise refusals.match_quarantined(error) from None
