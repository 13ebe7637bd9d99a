"""Lists of devices and of ways in, from which a player picks one by the start of its id."""

from collections.abc import Iterable
from datetime import UTC
from typing import TypeVar

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.lobby.v1.account_pb2 import Device, WayIn
from trickhall.errors import TrickhallError

SHORT_ID = 8

T = TypeVar("T", Device, WayIn)


def one_by_id(listed: Iterable[T], typed: str, action: str) -> T:
    start = typed.strip().lower()
    found = [each for each in listed if start and each.id.startswith(start)]
    if len(found) != 1:
        problem = "more than one id begins" if found else "no id begins"
        raise TrickhallError(f"{problem} with '{typed}'; `trickhall profile {action}` lists them")
    return found[0]


def day(time: Timestamp) -> str:
    return f"{time.ToDatetime(UTC).astimezone():%Y-%m-%d}"


def minute(time: Timestamp) -> str:
    return f"{time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}"
