"""Plays, careers, standings and rivalries as PostgreSQL holds them."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TypeAlias

from asyncpg import Record
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from trickhall.runtime.database import Connection

from .careers import Career
from .form import FORM_FIGURES, Form, Rivalry, form_figures, rivalry_figures
from .ladders import Ladder
from .plays import Part, Play
from .standings import Standing
from .table import Row, Table

Forms: TypeAlias = Iterable[tuple[str, Ladder, Form]]

_SEAT = {"sequence": "bigint", "seat": "smallint"}
_PLAIN_PLAY = {
    "player_id": "uuid",
    "match_id": "uuid",
    "ladder": "smallint",
    "ended_at": "timestamptz",
    **dict.fromkeys(("policy", "place", "part", "unrated", "void_reason"), "smallint"),
    **dict.fromkeys(("rating_before", "rating_after", "rating_limit"), "integer"),
    **dict.fromkeys(("matches_needed", "opponents_needed", "experience_limit"), "smallint"),
    **dict.fromkeys(("experience_due", "experience_gained", "experience_after"), "integer"),
}
_JSON_PLAY = dict.fromkeys(("tally", "achievements", "form_before"), "json")
_ON_LADDER = {"player_id": "uuid", "ladder": "smallint"}
_RECORD = {
    "listed": "boolean",
    "matches": "integer",
    "wins": "integer",
    "season": "date",
    "season_matches": "integer",
    "season_wins": "integer",
    "week": "date",
    "week_matches": "integer",
    "week_wins": "integer",
}
_FORM = {
    "rating": "integer",
    **dict.fromkeys(("mu", "sigma", "from_newcomers"), "float8"),
    "new_until": "bigint",
    **dict.fromkeys(("matches_played", "people_played"), "smallint"),
    **dict.fromkeys(("matches_needed", "opponents_needed"), "smallint"),
}

PLAYS = Table("plays_v2", _SEAT, _PLAIN_PLAY | _JSON_PLAY)
CAREERS = Table("careers_v2", {"player_id": "uuid"}, {"career": "jsonb"})
STANDINGS = Table("standings_v2", _ON_LADDER, _RECORD | _FORM)
FORMS = Table(STANDINGS.name, _ON_LADDER, _FORM)
OPENINGS = Table("openings", {"ladder": "smallint"}, {"opened_at": "bigint"})
RIVALRIES = Table(
    "rivalries",
    _ON_LADDER | {"opponent_id": "uuid"},
    {"taken": "float8", "run": "smallint", "played": "bool", "met": "bool", "counted": "smallint"},
)

_plain_play, _record = attrgetter(*_SEAT, *_PLAIN_PLAY), attrgetter(*_ON_LADDER, *_RECORD)
_CAREER = TypeAdapter(Career)
_SETTLED = rivalry_figures(Rivalry())


async def take_turn(connection: Connection) -> None:
    """Makes the two feeds' transactions take turns, since both write the same tables.

    It also has each statement planned once, and by index however small the tables are by then.
    """
    await connection.execute(
        """SELECT pg_advisory_xact_lock(hashtext('trickhall ranking')),
                  set_config('enable_seqscan', 'off', true),
                  set_config('enable_hashjoin', 'off', true),
                  set_config('enable_mergejoin', 'off', true),
                  set_config('plan_cache_mode', 'force_generic_plan', true)"""
    )


async def read_openings(connection: Connection) -> dict[Ladder, int]:
    found = await connection.fetch(f"SELECT {OPENINGS.columns} FROM openings")
    return {row["ladder"]: row["opened_at"] for row in found}


def read_play(row: Record) -> Play:
    play = Play(**dict(row.items()))
    play.tally, play.achievements, play.form_before = (from_json(row[name]) for name in _JSON_PLAY)
    play.player_id, play.match_id = str(play.player_id), str(play.match_id)
    play.part = Part(play.part)
    return play


def play_row(play: Play) -> Row:
    tally, achievements = to_json(play.tally).decode(), to_json(play.achievements).decode()
    return (*_plain_play(play), tally, achievements, to_json(play.form_before).decode())


def read_career(stored: str | None) -> Career:
    return _CAREER.validate_json(stored) if stored else Career()


def career_row(player_id: str, career: Career) -> Row:
    return player_id, _CAREER.dump_json(career).decode()


def read_standing(row: Record) -> Standing:
    form = Form(*(row[name] for name in FORM_FIGURES))
    record = {name: row[name] for name in _RECORD}
    return Standing(str(row["player_id"]), row["ladder"], form=form, **record)


def standing_row(standing: Standing) -> Row:
    return (*_record(standing), standing.form.rating, *form_figures(standing.form))


def form_rows(forms: Forms) -> Iterator[Row]:
    return ((player, ladder, form.rating, *form_figures(form)) for player, ladder, form in forms)


def rivalry_rows(forms: Forms) -> Iterator[Row]:
    """Of those that are not as they began."""
    for player, ladder, form in forms:
        for opponent, rivalry in form.rivalries.items():
            if (figures := rivalry_figures(rivalry)) != _SETTLED:
                yield (player, ladder, opponent, *figures)


async def delete_settled_rivalries(connection: Connection, forms: Forms) -> None:
    await RIVALRIES.delete(
        connection,
        (
            (player, ladder, opponent)
            for player, ladder, form in forms
            for opponent, rivalry in form.rivalries.items()
            if rivalry_figures(rivalry) == _SETTLED
        ),
    )
