"""How far an export has got, as it is noted on disk."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Self

from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.cli.times import parse_time


@dataclass
class Progress:
    job: dict[str, str]
    """What was asked for. Only the same job may go on from here."""
    began_at: datetime = field(default_factory=partial(datetime.now, UTC))
    cursor: str = ""
    written: int = 0
    unreadable: int = 0
    sizes: list[int] = field(default_factory=list)
    sealed: int = 0
    earlier_cursor: str = ""
    """The last of the export that this one adds to, if it does."""
    after_sequence: int = 0
    """That export has all the matches up to this one."""
    repeated: int = 0
    """How many of its matches came again, once that is known."""
    voids: dict[str, str | None] = field(default_factory=dict)
    """The reason for each of its matches that is void now."""

    @property
    def can_be_added_to(self) -> bool:
        return "server" in self.job

    @property
    def until(self) -> datetime | None:
        """What the job's `--until`, which may be `today` or `24h`, meant when it began."""
        typed = self.job["until"]
        return None if typed == str(None) else parse_time(typed, self.began_at)

    def for_next_time(self) -> "Progress":
        return Progress(self.job, self.began_at, earlier_cursor=self.cursor)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        saved = json.loads(text)
        return cls(**saved | {"began_at": datetime.fromisoformat(saved["began_at"])})

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=datetime.isoformat)

    def count(self, matches: Sequence[Match], cursor: str) -> None:
        self.cursor = cursor
        self.written += len(matches)
        self.unreadable += sum(match.unreadable for match in matches)
        self.sealed += sum(match.sealed for match in matches)
