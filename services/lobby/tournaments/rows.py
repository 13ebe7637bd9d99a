"""Tournaments to and from their rows."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.lobby.v1.tournament_pb2 import TournamentPlan
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal

from ..join_codes import new_code
from .course import CANCELLED, FINISHED, Tournament, planned
from .field import Entrant, Field
from .scoring import Result, Table

CODE_LENGTH = 8
"""Longer than a room's, since it lasts for months."""

COLUMNS = """
    tournaments.id, code, organiser, official, tournaments.name, plan, secret, state, round,
    next_at, wake_at, opened_round, (
        SELECT count(player_id) FROM entrants
        WHERE tournament_id = tournaments.id AND NOT withdrawn AND NOT removed
    ), version"""
UNDER_WAY = f"state < {FINISHED}"
NEVER_FINISHED = f"state >= {CANCELLED}"


class Change(NamedTuple):
    connection: Connection
    tournament: Tournament
    now: datetime


def not_found() -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "TOURNAMENT_NOT_FOUND", "there is no such tournament")


def tournament_of(row: Record) -> Tournament:
    """From a row that begins with `COLUMNS`."""
    tournament_id, code, organiser, official, name, stored, *rest = row[:14]
    plan = TournamentPlan.FromString(stored)
    plan.name = name
    return Tournament(tournament_id, code, organiser, official, plan, *rest)


async def now_at(database: Pool | Connection) -> datetime:
    """Replicas' own clocks may differ."""
    now: datetime = await database.fetchval("SELECT clock_timestamp()")
    return now


async def insert(
    connection: Connection,
    organiser: UUID | None,
    plan: TournamentPlan,
    *,
    request_key: bytes | None = None,
    series_id: UUID | None = None,
) -> Tournament:
    now, nameless = await now_at(connection), copy(plan)
    nameless.ClearField("name")
    while True:
        code, secret = new_code(CODE_LENGTH), secrets.token_bytes(32)
        made = planned(new_id(), code, organiser, plan, secret, now)
        if await connection.fetchval(
            """INSERT INTO tournaments (
                   id, code, request_key, organiser, official, series_id, name, plan, public,
                   secret, state, next_at, wake_at, due_at)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $13)
               ON CONFLICT (code) DO NOTHING RETURNING true""",
            *(made.id, code, request_key, organiser, made.official, series_id, plan.name),
            *(nameless.SerializeToString(), plan.public, secret),
            *(made.state, made.next_at, made.wake_at),
        ):
            return made


async def read(database: Pool | Connection, tournament_id: UUID) -> Tournament:
    query = f"SELECT {COLUMNS} FROM tournaments WHERE id = $1"
    if (row := await database.fetchrow(query, tournament_id)) is None:
        raise not_found()
    return tournament_of(row)


@asynccontextmanager
async def changing(pool: Pool, tournament_id: UUID) -> AsyncIterator[Change]:
    """Locks a tournament, and then stores what has become of it. Its next step is due at once.

    A change to nothing but its entrants must raise its `version` itself.
    """
    async with pool.acquire() as connection, connection.transaction():
        query = "UPDATE tournaments SET due_at = now() WHERE id = $1"
        await connection.execute(query, tournament_id)
        tournament = await read(connection, tournament_id)
        before = tournament.heading()
        yield Change(connection, tournament, await now_at(connection))
        await connection.execute(
            """UPDATE tournaments
               SET name = $2, state = $3, round = $4, next_at = $5, wake_at = $6, version = $7
               WHERE id = $1""",
            *(tournament_id, tournament.plan.name, tournament.state, tournament.round),
            *(tournament.next_at, tournament.wake_at),
            tournament.version + (tournament.heading() != before),
        )


async def read_field(connection: Connection, tournament: Tournament) -> Field:
    """In a transaction that has locked the tournament, or that sees one snapshot."""
    entrants = await connection.fetch(
        """SELECT number, player_id, ready_from, partner_id, side, withdrawn,
               removed OR ban_reason IS NOT NULL,
               partner_id IS NOT NULL AND EXISTS (
                   SELECT FROM kept_apart
                   WHERE kept_apart.player_id = entrants.player_id AND other_id = partner_id)
           FROM entrants LEFT JOIN players ON id = player_id
           WHERE tournament_id = $1 ORDER BY number""",
        tournament.id,
    )
    tables = await connection.fetch(
        """SELECT round, sides, match_id, seats, lost, places, absent, changes, cut_short,
               aborted OR voided AS void
           FROM tournament_tables LEFT JOIN tournament_results USING (match_id)
           WHERE tournament_id = $1 ORDER BY round, number""",
        tournament.id,
    )
    return Field(tournament, (Entrant(*row) for row in entrants), list(map(_table, tables)))


def _table(row: Record) -> Table:
    round_number, sides, match_id, seats, lost, *result = row
    if row["void"] is not None:
        return Table(round_number, sides, match_id, seats, Result(*result))
    return Table(round_number, sides, match_id, seats, Result(void=True) if lost else None)
