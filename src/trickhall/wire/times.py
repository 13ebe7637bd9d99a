"""Between Python's times and protobuf's."""

from datetime import datetime

from google.protobuf.timestamp_pb2 import Timestamp


def stamp(moment: datetime | None) -> Timestamp | None:
    """None leaves a field unset."""
    if moment is None:
        return None
    stamped = Timestamp()
    stamped.FromDatetime(moment)
    return stamped
