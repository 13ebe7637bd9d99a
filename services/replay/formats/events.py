"""The `events` format: an `ExportedEvent` a line, in protobuf's JSON form."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from textwrap import shorten
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.replay.v1.replay_pb2 import ExportedEvent, Filing, Match
from trickhall.rules.records import UnreadableFile
from trickhall.rules.records.reading import Entry
from trickhall.wire.events import Actor
from trickhall.wire.json_text import json_text, timestamp_text
from trickhall.wire.unknown import first_unknown

from .records import readable_transcript
from .transcript import match_of

LONGEST_CAUSE = 300

_NO_SUCH_CARD = re.compile(r"(?:known |enum type [\w.]+\.)(Card|Suit|Rank)\b")
_as_text = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def encode(matches: Sequence[Match]) -> list[bytes]:
    lines = []
    for match in matches:
        if readable_transcript(match) is None and match.log.commits and not match.sealed:
            _mark_unreadable(match.log)
        match_id = match.summary.setup.match_id
        for commit in match.log.commits:
            head = _head(match_id, commit.actor, match.voided)
            at = f',"at":"{timestamp_text(commit.at)}"' if commit.HasField("at") else ""
            for event in commit.events:
                text = _event_text(event.SerializeToString())
                lines.append(f'{head},"version":{commit.version}{at},"event":{text}}}\n')
        if match.log.commits:
            lines[-1] = lines[-1].removesuffix("}\n") + _tail(match)
    return ["".join(lines).encode()]


def is_event(entry: Entry) -> bool:
    return isinstance(entry.value, dict) and "event" in entry.value and "deals" not in entry.value


def read_matches(entries: Iterable[Entry]) -> Iterator[tuple[int, Match]]:
    """Each match and its first line. Raises `UnreadableFile` for one that is not whole."""
    log, match_id, first_line = stored.MatchLog(), "", 0
    for entry in entries:
        (line, is_known), commits = _parse(entry), log.commits
        if not commits:
            if not line.event.HasField("match_opened"):
                raise UnreadableFile(f"line {entry.line}: a match must begin with `matchOpened`")
            match_id, first_line = line.match_id, entry.line
        if line.match_id != match_id:
            raise UnreadableFile(f"line {entry.line}: the match before this line has no end")
        if line.version == len(commits) + 1:
            at = line.at if line.HasField("at") else None
            commits.add(version=line.version, at=at, actor=line.actor)
        elif line.version != len(commits) or not commits:
            problem = f"version {line.version} follows version {len(commits)}"
            raise UnreadableFile(f"line {entry.line}: {problem}")
        commits[-1].events.append(line.event)
        if not is_known:
            _mark_unreadable(log)
        if line.event.HasField("match_ended"):
            match = match_of(log, voided=line.voided)
            match.MergeFrom(Match(**_filed(line.filing)))
            if match.sealed:
                match.totals[:] = line.filing.totals
            yield first_line, match
            log = stored.MatchLog()
    if log.commits:
        raise UnreadableFile(f"line {entry.line}: it is cut short in the middle of a match")


def _tail(match: Match) -> str:
    """Closes a match's last line, with what only that line has."""
    filing = Filing(**_filed(match), totals=match.totals if match.sealed else None)
    return f',"filing":{json_text(filing)}}}\n' if filing.ListFields() else "}\n"


def _filed(source: Match | Filing) -> dict[str, Any]:
    return {name: getattr(source, name) for name in ("sequence", "void_reason", "former_players")}


def _mark_unreadable(log: stored.MatchLog) -> None:
    """JSON cannot carry a field that we do not know, so an event of no kind stands for it."""
    opening = log.commits[0].events
    if stored.Event() not in opening:
        opening.insert(1, stored.Event())


def _parse(entry: Entry) -> tuple[ExportedEvent, bool]:
    """The line, and whether this release knows all that its event says."""
    if not is_event(entry):
        raise UnreadableFile(f"line {entry.line}: {entry.problem or 'not an event'}")
    line = ExportedEvent()
    try:
        event, is_known = _parse_event(_as_text(entry.value.pop("event")))
        _parse_into(line, entry.value, ignore_unknown_fields=True)
    except json_format.ParseError as error:
        cause = shorten(str(error), LONGEST_CAUSE)
        raise UnreadableFile(f"line {entry.line}: {cause}") from None
    line.event.CopyFrom(event)
    return line, is_known


def _parse_into(message: Message, value: dict[str, Any], *, ignore_unknown_fields: bool) -> None:
    try:
        json_format.ParseDict(value, message, ignore_unknown_fields)
    except json_format.ParseError:
        raise
    except Exception as error:  # It lets odd values, such as "\ud800", fail in any way.
        raise json_format.ParseError(
            f"a value cannot be read: {error.__cause__ or error}"
        ) from None


# Most events and heads are the same few again and again.


@lru_cache(maxsize=16)
def _head(match_id: str, actor: Actor, voided: bool) -> str:
    fields = json.loads(json_text(ExportedEvent(match_id=match_id, actor=actor, voided=voided)))
    del fields["version"]
    return _as_text(fields).removesuffix("}")


@lru_cache(maxsize=4096)
def _event_text(encoded: bytes) -> str:
    return json_text(stored.Event.FromString(encoded))


@lru_cache(maxsize=4096)
def _parse_event(text: str) -> tuple[stored.Event, bool]:
    value, event = json.loads(text), stored.Event()
    if not isinstance(value, dict):
        raise json_format.ParseError("`event` must be an object")
    try:
        _parse_into(event, value, ignore_unknown_fields=False)
        unknown = first_unknown(event, "event")
    except json_format.ParseError as error:
        _parse_into(event := stored.Event(), value, ignore_unknown_fields=True)
        unknown = str(error)
    # A newer release may have other rules and events, but not other cards.
    if unknown and (card := _NO_SUCH_CARD.search(unknown)):
        raise json_format.ParseError(f"there is no such {card[1].lower()}: {unknown}")
    return event, unknown is None
