"""What the journal knows and a restored database does not. Pure."""

from collections.abc import Callable, Collection, Hashable, Iterable
from copy import copy
from typing import TypeVar

from google.protobuf import text_format

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.api.table.v1.admin_pb2 import VoidMatchesRequest, VoidMatchRequest
from trickhall.api.voice.v1.admin_pb2 import LiftChatBanRequest
from trickhall.runtime.audit import MAX_REQUEST_TEXT

CHAT_ACTIONS = ("BanFromChat", "LiftChatBan")

T = TypeVar("T", AccountEntry, AuditRecord)


def missed_entries(
    known: Collection[AccountEntry], restored: Collection[AccountEntry]
) -> list[AccountEntry]:
    """A moderator's ban comes and goes with its sanction, which knows when it ends."""
    known, restored = ([e for e in some if not e.ban.by_sanction] for some in (known, restored))
    return _last_words(known, restored, _subject_of_entry)


def banned_by_operators(missed: Iterable[AccountEntry]) -> set[str]:
    """Those whose ban no moderator has undone since."""
    banned = set()
    for entry in missed:
        if entry.ban.banned:
            banned.add(entry.player_id)
        elif entry.HasField("sanction") and not entry.sanction.moderator:
            banned.discard(entry.player_id)
    return banned


def missed_actions(
    known: Collection[AuditRecord], restored: Collection[AuditRecord]
) -> list[AuditRecord]:
    """Of one service."""
    return _last_words(known, restored, _subject_of_action)


def voids_in(record: AuditRecord) -> list[VoidMatchesRequest]:
    """One for each match, since a call for several fails if any came after the backup."""
    if record.action == "VoidMatch":
        one = text_format.Parse(record.request, VoidMatchRequest())
        return [VoidMatchesRequest(reason=one.reason, match_ids=[one.match_id])]
    if record.action != "VoidMatches" or len(record.request) >= MAX_REQUEST_TEXT:
        return []
    several = text_format.Parse(record.request, VoidMatchesRequest())
    return [
        VoidMatchesRequest(reason=several.reason, undo=several.undo, match_ids=[each])
        for each in several.match_ids
    ]


def _last_words(
    known: Collection[T], restored: Collection[T], subject_of: Callable[[T], Hashable]
) -> list[T]:
    """The latest on each subject, oldest first, unless the database has one as late.

    So what an earlier restore repeated is not repeated again, on top of what came after it.
    """
    heard: dict[Hashable, int] = {}
    for item in restored:
        subject = subject_of(item)
        heard[subject] = max(heard.get(subject, 0), _time_of(item))
    latest = {subject_of(item): item for item in sorted(known, key=_time_of)}
    missed = (item for subject, item in latest.items() if _time_of(item) > heard.get(subject, 0))
    return sorted(missed, key=_time_of)


def _time_of(item: AccountEntry | AuditRecord) -> int:
    return item.at.ToNanoseconds()


def _subject_of_entry(entry: AccountEntry) -> Hashable:
    match entry.WhichOneof("kind"):
        case "ban" | "deleted" as kind:
            return kind, entry.player_id
        case "block":
            return "block", entry.player_id, entry.block.other_player_id
        case "sanction":
            return "sanction", entry.sanction.sanction.id
    undated = copy(entry)
    undated.ClearField("sequence")
    undated.ClearField("at")
    return undated.SerializeToString()


def _subject_of_action(record: AuditRecord) -> Hashable:
    if record.action in CHAT_ACTIONS:
        about = text_format.Parse(record.request, LiftChatBanRequest(), allow_unknown_field=True)
        return about.player_id.strip().lower()
    return record.action, record.request
