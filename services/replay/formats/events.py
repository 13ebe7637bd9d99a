"""The `events` format: an `ExportedEvent` a line, in protobuf's JSON form."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from google.protobuf import json_format

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.replay.v1.replay_pb2 import ExportedEvent, Match
from trickhall.rules.records import UnreadableFile
from trickhall.rules.records.reading import Entry
from trickhall.wire.events import Actor
from trickhall.wire.json_form import json_form, timestamp_text

from .records import readable_transcript
from .transcript import match_of

_as_text = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def encode(matches: Sequence[Match]) -> list[bytes]:
    lines = []
    for match in matches:
        readable_transcript(match)
        match_id = match.summary.setup.match_id
        for commit in match.log.commits:
            head = _head(match_id, commit.actor, match.voided)
            at = f',"at":"{timestamp_text(commit.at)}"' if commit.HasField("at") else ""
            for event in commit.events:
                text = _event_text(event.SerializeToString())
                lines.append(f'{head},"version":{commit.version}{at},"event":{text}}}\n')
    return ["".join(lines).encode()]


def is_event(entry: Entry) -> bool:
    return isinstance(entry.value, dict) and "event" in entry.value and "deals" not in entry.value


def read_matches(entries: Iterable[Entry]) -> Iterator[tuple[int, Match]]:
    """Each match and its first line. Raises `UnreadableFile` for one that is not whole."""
    log, match_id, first_line = stored.MatchLog(), "", 0
    for entry in entries:
        line, commits = _parse(entry), log.commits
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
        if line.event.HasField("match_ended"):
            yield first_line, match_of(log, voided=line.voided)
            log = stored.MatchLog()
    if log.commits:
        raise UnreadableFile(f"line {entry.line}: it is cut short in the middle of a match")


def _parse(entry: Entry) -> ExportedEvent:
    if not is_event(entry):
        raise UnreadableFile(f"line {entry.line}: {entry.problem or 'not an event'}")
    line = ExportedEvent()
    try:
        event = _parse_event(_as_text(entry.value.pop("event")))
        json_format.ParseDict(entry.value, line, ignore_unknown_fields=True)
    except (json_format.ParseError, ValueError) as error:
        raise UnreadableFile(f"line {entry.line}: {error}") from None
    line.event.CopyFrom(event)
    return line


# Most events and heads are the same few again and again.


@lru_cache(maxsize=16)
def _head(match_id: str, actor: Actor, voided: bool) -> str:
    fields = json_form(ExportedEvent(match_id=match_id, actor=actor, voided=voided))
    del fields["version"]
    return _as_text(fields).removesuffix("}")


@lru_cache(maxsize=4096)
def _event_text(encoded: bytes) -> str:
    return _as_text(json_form(stored.Event.FromString(encoded)))


@lru_cache(maxsize=4096)
def _parse_event(text: str) -> stored.Event:
    return json_format.Parse(text, stored.Event(), ignore_unknown_fields=True)
