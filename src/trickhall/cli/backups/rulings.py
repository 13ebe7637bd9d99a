"""The words of renames, bans and other sanctions. The journal holds no names, so only the database
that a restore replaces has them."""

from collections import defaultdict
from collections.abc import Collection
from copy import copy
from typing import NamedTuple

from google.protobuf import text_format

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.lobby.v1.admin_pb2 import RenameRequest
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.errors import TrickhallError

from .database import Database
from .dumps import LOBBY, has_table
from .journal import Note


class Ruling(NamedTuple):
    name: str = ""
    ban_reason: str = ""
    reasons: tuple[tuple[str, str, str], ...] = ()
    """Each sanction's id, its reason, and the reason for undoing it."""


def renamed_by(record: AuditRecord) -> str:
    return text_format.Parse(record.request, RenameRequest()).player_id.strip().lower()


async def read_rulings(database: Database, notes: Collection[Note]) -> dict[str, Ruling]:
    """By player. Empty if the database is too damaged to say."""
    records = [note.message() for note in notes if note.source == "lobby"]
    renamed = [
        renamed_by(r) for r in records if isinstance(r, AuditRecord) and r.action == "Rename"
    ]
    sanctions = []
    try:
        async with database.connect() as session:
            if await has_table(session, LOBBY, "sanctions"):
                sanctions = await session.fetch(
                    f"SELECT player_id::text, id::text, reason, undo_reason FROM {LOBBY}.sanctions"
                )
            rows = await session.fetch(
                f"""SELECT id::text, name, coalesce(ban_reason, '') FROM {LOBBY}.players
                    WHERE ban_reason <> '' OR id::text = ANY($1)""",
                [*renamed, *(player_id for player_id, *_ in sanctions)],
            )
    except TrickhallError:
        return {}
    reasons = defaultdict(list)
    for player_id, *words in sanctions:
        reasons[player_id].append(tuple(words))
    return {player: Ruling(name, reason, tuple(reasons[player])) for player, name, reason in rows}


def with_words(entry: AccountEntry, ruling: Ruling) -> AccountEntry:
    worded = copy(entry)
    for sanction_id, reason, undo_reason in ruling.reasons:
        if sanction_id == entry.sanction.sanction.id:
            sanction = worded.sanction.sanction
            sanction.reason = reason
            sanction.undo_reason = undo_reason if sanction.HasField("undone_at") else ""
    return worded
