"""Match records: the deals and moves of a match as JSON, read, judged and written."""

from .judging import BadMove, Judged, Status, judge_record, judge_stream
from .parsing import MalformedRecord
from .reading import UnreadableFile
from .writing import record_of

__all__ = [
    "BadMove",
    "Judged",
    "MalformedRecord",
    "Status",
    "UnreadableFile",
    "judge_record",
    "judge_stream",
    "record_of",
]
