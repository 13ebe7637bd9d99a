"""A wait before the rated queue, in words."""

import math
from datetime import UTC, datetime

from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.matchmaking_pb2 import Strikes

_DEEDS = {match_pb2.FATE_NEVER_CAME: "did not come to", match_pb2.FATE_STALLED: "stalled in"}


def describe_wait(strikes: Strikes, now: datetime) -> str:
    """The wait's end is given in the time zone of `now`."""
    until = strikes.wait_until.ToDatetime(UTC).astimezone(now.tzinfo)
    minutes = max(1, math.ceil((until - now).total_seconds() / 60))
    return (
        f"you {_DEEDS.get(strikes.latest, 'left')} a rated match, which makes {strikes.count} "
        f"missed or left in 24 hours: you can queue again in {minutes} min, at {until:%H:%M:%S %Z}"
    )
