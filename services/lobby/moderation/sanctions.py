"""Sanctions as they are stored."""

from datetime import UTC, datetime
from typing import NamedTuple, Self
from uuid import UUID

from trickhall.api.lobby.v1 import rulings_pb2 as pb
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.times import stamp

CARRIED_OUT_ELSEWHERE = {pb.SANCTION_KIND_MUTE: "voice", pb.SANCTION_KIND_VOID: "table"}
LATEST = 100


class Sanction(NamedTuple):
    id: UUID
    player_id: UUID
    kind: pb.SanctionKind.ValueType
    at: datetime
    until: datetime | None
    reason: str
    match_ids: list[UUID]
    moderator: str
    undone_at: datetime | None = None
    undo_reason: str = ""
    undone_by: str = ""
    pending: bool = False
    taken_name: str | None = None
    decision_id: UUID | None = None

    @classmethod
    def of_entry(cls, entry: AccountEntry) -> Self:
        told = entry.sanction.sanction
        return cls(
            id=UUID(told.id),
            player_id=UUID(entry.player_id),
            kind=told.kind,
            at=told.at.ToDatetime(UTC),
            until=told.until.ToDatetime(UTC) if told.HasField("until") else None,
            reason=told.reason,
            match_ids=list(map(UUID, told.match_ids)),
            moderator=entry.sanction.moderator,
            undone_at=told.undone_at.ToDatetime(UTC) if told.HasField("undone_at") else None,
            undo_reason=told.undo_reason,
            undone_by=entry.sanction.undone_by,
        )

    def told(self) -> pb.Sanction:
        return pb.Sanction(
            id=str(self.id),
            kind=self.kind,
            at=stamp(self.at),
            until=stamp(self.until),
            reason=self.reason,
            match_ids=map(str, self.match_ids),
            undone_at=stamp(self.undone_at),
            undo_reason=self.undo_reason,
        )

    def record(self) -> pb.SanctionRecord:
        return pb.SanctionRecord(
            player_id=str(self.player_id),
            sanction=self.told(),
            moderator=self.moderator,
            undone_by=self.undone_by,
            pending=self.pending,
        )

    def entry(self) -> AccountEntry:
        """The feed outlasts accounts, so the words about the player stay out of it."""
        wordless = self._replace(reason="", undo_reason="", pending=False)
        return AccountEntry(player_id=str(self.player_id), sanction=wordless.record())


_COLUMNS = ", ".join(Sanction._fields)
_VALUES = ", ".join(f"${number}" for number in range(1, len(Sanction._fields) + 1))


async def store(connection: Connection, sanction: Sanction) -> None:
    """Of one that is there already, only the undoing changes."""
    await connection.execute(
        f"""INSERT INTO sanctions ({_COLUMNS}) VALUES ({_VALUES}) ON CONFLICT (id) DO UPDATE
            SET undone_at = excluded.undone_at, undo_reason = excluded.undo_reason,
                undone_by = excluded.undone_by, pending = excluded.pending""",
        *sanction,
    )


async def with_id(database: Pool | Connection, sanction_id: UUID) -> Sanction | None:
    row = await database.fetchrow(f"SELECT {_COLUMNS} FROM sanctions WHERE id = $1", sanction_id)
    return Sanction(*row) if row else None


async def against(database: Pool | Connection, player_id: UUID) -> list[Sanction]:
    query = f"SELECT {_COLUMNS} FROM sanctions WHERE player_id = $1 ORDER BY at DESC, kind DESC"
    return [Sanction(*row) for row in await database.fetch(query, player_id)]


async def latest(pool: Pool) -> list[Sanction]:
    query = f"SELECT {_COLUMNS} FROM sanctions ORDER BY at DESC, kind DESC LIMIT {LATEST}"
    return [Sanction(*row) for row in await pool.fetch(query)]


async def in_force(
    database: Pool | Connection, player_id: UUID, kind: pb.SanctionKind.ValueType
) -> Sanction | None:
    """The mute or the ban that ends last."""
    row = await database.fetchrow(
        f"""SELECT {_COLUMNS} FROM sanctions
            WHERE player_id = $1 AND kind = $2 AND undone_at IS NULL
                AND coalesce(until, 'infinity') > now()
            ORDER BY until DESC NULLS FIRST, at DESC LIMIT 1""",
        *(player_id, kind),
    )
    return Sanction(*row) if row else None
