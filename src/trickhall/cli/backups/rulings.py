"""The words of operators' renames and bans. The journal holds no names, so only the database that
a restore replaces has them."""

from collections.abc import Collection
from typing import NamedTuple

from google.protobuf import text_format

from trickhall.api.lobby.v1.admin_pb2 import RenameRequest
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.errors import TrickhallError

from .database import Database
from .dumps import LOBBY
from .journal import Note


class Ruling(NamedTuple):
    name: str = ""
    ban_reason: str = ""


def renamed_by(record: AuditRecord) -> str:
    return text_format.Parse(record.request, RenameRequest()).player_id.strip().lower()


async def read_rulings(database: Database, notes: Collection[Note]) -> dict[str, Ruling]:
    """By player. Empty if the database is too damaged to say."""
    records = [note.message() for note in notes if note.source == "lobby"]
    renamed = [
        renamed_by(r) for r in records if isinstance(r, AuditRecord) and r.action == "Rename"
    ]
    try:
        async with database.connect() as session:
            rows = await session.fetch(
                f"""SELECT id::text, name, coalesce(ban_reason, '') FROM {LOBBY}.players
                    WHERE ban_reason <> '' OR id::text = ANY($1)""",
                renamed,
            )
    except TrickhallError:
        return {}
    return {player_id: Ruling(name, reason) for player_id, name, reason in rows}
