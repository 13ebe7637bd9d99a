"""Plays, careers and standings as PostgreSQL holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

from asyncpg import Record
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from trickhall.runtime.database import Connection

from .careers import Career
from .plays import Play
from .standings import Standing

_PLAY = [field.name for field in fields(Play)]
_STANDING = [field.name for field in fields(Standing)]
_TALLY = _PLAY.index("tally")
_before_tally, _after_tally = attrgetter(*_PLAY[:_TALLY]), attrgetter(*_PLAY[_TALLY + 1 :])
_standing_row = attrgetter(*_STANDING)
_CAREER = TypeAdapter(Career)


async def take_turn(connection: Connection) -> None:
    """Makes the two feeds' transactions take turns, since both write the same tables.

    It also has each statement planned once, and by index however small the tables are by then.
    """
    await connection.execute(
        """SELECT pg_advisory_xact_lock(hashtext('trickhall ranking')),
                  set_config('enable_seqscan', 'off', true),
                  set_config('plan_cache_mode', 'force_generic_plan', true)"""
    )


def read_play(row: Record) -> Play:
    play = Play(*row)
    play.player_id, play.match_id = str(play.player_id), str(play.match_id)
    play.tally = from_json(row["tally"])
    return play


def read_standing(row: Record) -> Standing:
    standing = Standing(*row)
    standing.player_id = str(standing.player_id)
    return standing


def read_career(stored: str | None) -> Career:
    return _CAREER.validate_json(stored) if stored else Career()


async def save(
    connection: Connection,
    new_plays: Iterable[Play] = (),
    careers: Sequence[tuple[str, Career]] = (),
    standings: Iterable[Standing] = (),
) -> None:
    await connection.execute(
        f"""WITH saved_plays AS (
                INSERT INTO plays SELECT * FROM unnest($1::plays[])
            ), saved_careers AS (
                INSERT INTO careers SELECT * FROM unnest($2::careers[])
                ON CONFLICT (player_id) DO UPDATE SET career = excluded.career
            )
            INSERT INTO standings SELECT * FROM unnest($3::standings[])
            ON CONFLICT (player_id, ladder)
            DO UPDATE SET ({", ".join(_STANDING)}) = ROW(excluded.*)""",
        [_play_row(play) for play in new_plays],
        [(player, _CAREER.dump_json(each).decode()) for player, each in careers if each.tallies],
        [_standing_row(standing) for standing in standings if standing.matches],
    )


async def copy_plays(connection: Connection, new_plays: Iterable[Play]) -> None:
    """Quicker than `save` for thousands, and slower for a few."""
    await connection.copy_records_to_table("plays", records=map(_play_row, new_plays))


async def update_plays(connection: Connection, plays: Iterable[Play]) -> None:
    await connection.execute(
        f"""INSERT INTO plays SELECT * FROM unnest($1::plays[])
            ON CONFLICT (sequence, seat) DO UPDATE SET ({", ".join(_PLAY)}) = ROW(excluded.*)""",
        [_play_row(play) for play in plays],
    )


def _play_row(play: Play) -> tuple[object, ...]:
    return (*_before_tally(play), to_json(play.tally).decode(), *_after_tally(play))
