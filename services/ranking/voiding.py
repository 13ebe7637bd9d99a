"""Strikes matches out, leaving every figure as if they had never counted."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from trickhall.api.game.v1.match_pb2 import VoidReason
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.database import Connection

from . import rows
from .careers import Career
from .form import Form, form_from
from .ladders import Ladder
from .plays import Play
from .rating import rate
from .sides import opponents_of
from .standings import Standing

Voidings: TypeAlias = dict[str, VoidReason.ValueType]
"""By match id."""

_MATCHES_A_READ = 500


class Revision:
    """The forms that differ from the stored ones, as far as the matches have been gone through."""

    def __init__(self) -> None:
        self.forms: dict[tuple[str, Ladder], Form] = {}
        self._stored_ratings: dict[tuple[str, Ladder], int] = {}

    def forms_before(self, match: Sequence[Play]) -> list[Form]:
        """Whatever has not changed so far is as the match first found it."""
        forms = []
        for play in match:
            stored = form_from(play.form_before, opponents_of(play, match))
            form = self.forms.setdefault((play.player_id, play.ladder), stored)
            for opponent, rivalry in stored.rivalries.items():
                form.rivalries.setdefault(opponent, rivalry)
            self._stored_ratings[play.player_id, play.ladder] = play.rating_after
            forms.append(form)
        return forms

    def shifts(self) -> dict[tuple[str, Ladder], int]:
        return {key: form.rating - self._stored_ratings[key] for key, form in self.forms.items()}


async def void(connection: Connection, voidings: Voidings) -> Revision:
    """One pass, however many there are. An unknown or already voided match changes nothing."""
    revision = Revision()
    if not voidings:
        return revision
    found = await connection.fetch(
        f"SELECT {rows.PLAYS.columns} FROM plays_v2 WHERE match_id = ANY($1) AND unrated <> $2",
        list(voidings),
        pb.UNRATED_VOIDED,
    )
    plays = [rows.read_play(row) for row in found]
    if rated := [play for play in plays if not play.unrated]:
        await _rate_again(connection, revision, rated)
    await rows.PLAYS.update(
        connection, (rows.play_row(_struck(play, voidings[play.match_id])) for play in plays)
    )
    ladders = defaultdict(set)
    for play in rated:
        ladders[play.player_id].add(play.ladder)
    for player_id in {play.player_id for play in plays}:
        forms = {ladder: revision.forms[player_id, ladder] for ladder in ladders[player_id]}
        await _count_again(connection, player_id, forms)
    return revision


def _struck(play: Play, reason: VoidReason.ValueType) -> Play:
    return Play(
        *(play.sequence, play.seat, play.player_id, play.match_id, play.ladder, play.ended_at),
        *(play.policy, play.place, play.part, pb.UNRATED_VOIDED),
        experience_due=0,
        experience_limit=pb.EXPERIENCE_LIMIT_UNSPECIFIED,
        tally={},
        void_reason=reason,
    )


async def _rate_again(connection: Connection, revision: Revision, voided: Collection[Play]) -> None:
    """Follows the change from the matches' people to everyone they met since, and onwards."""
    struck, ladders = {play.sequence for play in voided}, {play.ladder for play in voided}
    openings = await rows.read_openings(connection)
    last = await connection.fetchval("SELECT max(sequence) FROM plays_v2")
    for first in range(min(struck), last + 1, _MATCHES_A_READ):
        later = await connection.fetch(
            f"""SELECT {rows.PLAYS.columns} FROM plays_v2
                WHERE sequence >= $1 AND sequence < $2 AND ladder = ANY($3) AND unrated = 0
                ORDER BY sequence, seat""",
            first,
            first + _MATCHES_A_READ,
            ladders,
        )
        rated_again: list[Play] = []
        for sequence, group in groupby(later, key=lambda row: row["sequence"]):
            seats = list(group)
            keys = ((str(row["player_id"]), row["ladder"]) for row in seats)
            if sequence in struck or not revision.forms.keys().isdisjoint(keys):
                match = [rows.read_play(row) for row in seats]
                forms = revision.forms_before(match)
                if sequence not in struck:
                    rate(match, forms, openings[match[0].ladder])
                    rated_again += match
                await asyncio.sleep(0)
        await rows.PLAYS.update(connection, map(rows.play_row, rated_again))

    changed = [(*key, form) for key, form in revision.forms.items()]
    await rows.FORMS.update(
        connection, rows.form_rows(each for each in changed if each[2].new_until is not None)
    )
    await rows.RIVALRIES.upsert(connection, rows.rivalry_rows(changed))
    await rows.delete_settled_rivalries(connection, changed)


async def _count_again(connection: Connection, player_id: str, forms: dict[Ladder, Form]) -> None:
    """Works out one player's career, and their standings on some ladders, from their plays."""
    deleted = await connection.fetchval(
        """WITH no_career AS (DELETE FROM careers_v2 WHERE player_id = $1),
                no_standing AS (DELETE FROM standings_v2 WHERE player_id = $1 AND ladder = ANY($2))
           SELECT deleted FROM hidden_players WHERE player_id = $1""",
        player_id,
        list(forms),
    )
    if deleted:
        await connection.execute(
            "DELETE FROM plays_v2 WHERE player_id = $1 AND unrated <> 0", player_id
        )
    career, changed = Career(), []
    standings = {
        ladder: Standing(player_id, ladder, listed=deleted is None, form=form)
        for ladder, form in forms.items()
    }
    for row in await connection.fetch(
        f"SELECT {rows.PLAYS.columns} FROM plays_v2 WHERE player_id = $1 ORDER BY sequence",
        player_id,
    ):
        play = rows.read_play(row)
        stored = replace(play)
        career.add(play)
        if play.ladder in standings and not play.unrated:
            standings[play.ladder].add(play)
        if play != stored:
            changed.append(play)
    await rows.PLAYS.update(connection, map(rows.play_row, changed))
    if career.has_begun:
        await rows.CAREERS.insert(connection, [rows.career_row(player_id, career)])
    await rows.STANDINGS.insert(
        connection, (rows.standing_row(each) for each in standings.values() if each.matches)
    )
