"""Challenges: a finished match against bots, whose cards friends may play in their turn."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.challenge_pb2 import Challenge, ChallengeTry
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.table.v1.internal_pb2 import Repeat, StartMatchRequest
from trickhall.runtime.database import Pool
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_setup
from trickhall.wire.values import decode_rules

from ..join_codes import end_of_link, new_code, read_code
from ..refusals import not_now
from ..seating.matches import Match
from .solo import SoloSeats

CODE_LENGTH = 12
MOST_TRIES_SHOWN = 50
LONGEST_LINK = 500

_PRIVATE = (match_pb2.MODE_SOLO, match_pb2.MODE_PRIVATE, match_pb2.MODE_CONTEST)
_FROM_THE_FIRST_MOVE = (
    match_pb2.CONTEST_KIND_UNSPECIFIED,
    match_pb2.CONTEST_KIND_DAILY,
    match_pb2.CONTEST_KIND_CHALLENGE,
)
# $1 is the caller.
_CHALLENGES = """
    SELECT match_id, code, sender_id, summary, created_at FROM challenges
    WHERE (sender_id = $1 OR (SELECT ban_reason IS NULL FROM players WHERE id = sender_id))
      AND NOT EXISTS (SELECT FROM contacts WHERE blocks AND (player_id, other_id) IN
                      (($1, sender_id), (sender_id, $1)))"""
_CALLERS = """match_id IN (
    SELECT match_id FROM challenges WHERE sender_id = $1
    UNION ALL SELECT challenge_id FROM challenge_tries WHERE player_id = $1)"""


class Challenges:
    def __init__(self, pool: Pool, seats: SoloSeats) -> None:
        self._pool = pool
        self._seats = seats

    async def create(self, match_id: UUID, player_id: UUID) -> Challenge:
        summary = await self._seats.matches.summary(match_id)
        if problem := _unfit(summary, player_id):
            raise not_now("NO_CHALLENGE", problem)
        await self._pool.execute(
            """INSERT INTO challenges (match_id, code, sender_id, summary)
               SELECT $1, $2, id, $4 FROM players WHERE id = $3 FOR KEY SHARE
               ON CONFLICT (match_id) DO NOTHING""",
            *(match_id, new_code(CODE_LENGTH), player_id, summary.SerializeToString()),
        )
        return await self.get(str(match_id), player_id)

    async def get(self, typed: str, player_id: UUID) -> Challenge:
        (challenge,) = await self._described([await self._find(typed, player_id)], player_id)
        return challenge

    async def of(self, player_id: UUID, most: int | None = None) -> list[Challenge]:
        rows = await self._pool.fetch(
            f"""{_CHALLENGES} AND {_CALLERS} ORDER BY greatest(created_at, (
                    SELECT max(began_at) FROM challenge_tries
                    WHERE challenge_id = challenges.match_id AND $1 IN (player_id, sender_id)
                )) DESC LIMIT $2""",
            *(player_id, most),
        )
        return await self._described(rows, player_id)

    async def play(
        self, typed: str, player_id: UUID, settings: match_pb2.TableSettings
    ) -> Assignment | None:
        row = await self._find(typed, player_id)
        if row["sender_id"] == player_id:
            raise _played()
        key = row["match_id"], player_id
        query = "SELECT match_id FROM challenge_tries WHERE (challenge_id, player_id) = ($1, $2)"
        match = await self._seats.stored(await self._pool.fetchval(query, *key))
        async with self._pool.acquire() as connection, connection.transaction():
            # It locks the try, so that a player's tabs take turns.
            tried = await connection.fetchrow(
                """INSERT INTO challenge_tries AS known (challenge_id, player_id, match_id)
                   SELECT match_id, id, $3 FROM challenges, players
                   WHERE match_id = $1 AND id = $2 FOR KEY SHARE
                   ON CONFLICT (challenge_id, player_id) DO UPDATE SET match_id = known.match_id
                   RETURNING match_id, summary IS NOT NULL AS ended""",
                *(*key, new_id()),
            )
            if tried is None:
                raise _not_found()
            if tried["ended"]:
                raise _played()
            if match is None:
                setup = _table_of(MatchSummary.FromString(row["summary"]))
                setup.match_id, setup.mode = str(tried["match_id"]), match_pb2.MODE_CONTEST
                setup.seats[_seat_in(setup)].player_id = str(player_id)
                setup.settings.CopyFrom(settings)
                setup.contest.kind = match_pb2.CONTEST_KIND_CHALLENGE
                setup.contest.id = str(row["match_id"])
                match = await self._seats.matches.store(
                    Match(checked_setup(setup)),
                    tried["match_id"].bytes,
                    StartMatchRequest(repeat=Repeat(match_id=setup.contest.id)),
                    connection,
                )
        return await self._seats.start(match, player_id)

    async def _find(self, typed: str, player_id: UUID) -> Record:
        last = end_of_link(typed[-LONGEST_LINK:])
        try:
            query, key = f"{_CHALLENGES} AND match_id = $2 AND {_CALLERS}", str(UUID(last))
        except ValueError:
            code = read_code(last)
            query, key = f"{_CHALLENGES} AND code = $2", code if code.isalnum() else ""
        if (row := await self._pool.fetchrow(query, player_id, key)) is None:
            raise _not_found()
        return row

    async def _described(self, rows: Sequence[Record], player_id: UUID) -> list[Challenge]:
        tries = await self._tries(rows, player_id)
        if any(each["summary"] is None for each in tries):
            with suppress(Refusal):  # While table is away, nothing more has ended.
                await self._seats.hear_of_results()
                tries = await self._tries(rows, player_id)
        return [
            _challenge(row, [t for t in tries if t["challenge_id"] == row["match_id"]], player_id)
            for row in rows
        ]

    async def _tries(self, rows: Sequence[Record], player_id: UUID) -> list[Record]:
        return await self._pool.fetch(
            f"""SELECT challenge_id, player_id, tried.summary FROM challenges, LATERAL (
                    SELECT challenge_id, player_id, summary, began_at
                    FROM challenge_tries JOIN players ON id = player_id
                    WHERE challenge_id = challenges.match_id AND (id = $1 OR (
                        sender_id = $1 AND ban_reason IS NULL AND NOT EXISTS (
                            SELECT FROM contacts WHERE blocks AND (contacts.player_id, other_id) IN
                            (($1, players.id), (players.id, $1)))))
                    ORDER BY began_at DESC LIMIT {MOST_TRIES_SHOWN}
                ) AS tried WHERE match_id = ANY($2) ORDER BY began_at DESC""",
            *(player_id, [row["match_id"] for row in rows]),
        )


def _unfit(summary: MatchSummary, player_id: UUID) -> str | None:
    setup = summary.setup
    if [seat.player_id for seat in setup.seats if not seat.HasField("bot")] != [str(player_id)]:
        return "a challenge is made of a match that you played alone against bots"
    if summary.ending != match_pb2.ENDING_FINISHED:
        return "a challenge is made of a match that was played to its end"
    if setup.staged_deals or setup.contest.kind not in _FROM_THE_FIRST_MOVE:
        return "a challenge is made of a match that you played from its start, on shuffled cards"
    if setup.settings.allow_spectators or setup.mode not in _PRIVATE:
        return "anyone may look at that match, so it would be no challenge"
    return None


def _table_of(summary: MatchSummary) -> match_pb2.MatchSetup:
    return match_pb2.MatchSetup(rules=summary.setup.rules, seats=summary.setup.seats)


def _seat_in(setup: match_pb2.MatchSetup) -> int:
    return next(seat for seat, who in enumerate(setup.seats) if not who.HasField("bot"))


def _challenge(row: Record, tries: Sequence[Record], viewer: UUID) -> Challenge:
    sent = _try(row["sender_id"], row["summary"])
    challenge = Challenge(
        code=row["code"],
        sender_id=sent.player_id,
        setup=_table_of(sent.summary),
        created_at=row["created_at"],
        tries=[_try(each["player_id"], each["summary"]) for each in tries],
    )
    ended = [each for each in challenge.tries if each.HasField("summary")]
    for each in ended:
        each.verdict = (_merit(each) > _merit(sent)) - (_merit(each) < _merit(sent))
    if ended or viewer == row["sender_id"]:
        challenge.sent.CopyFrom(sent)
    return challenge


def _try(player_id: UUID, stored: bytes | None) -> ChallengeTry:
    tried = ChallengeTry(player_id=str(player_id))
    if stored is not None:
        tried.summary.MergeFromString(stored)
    if sheet := tried.summary.sheet:
        setup = tried.summary.setup
        sides = decode_rules(setup.rules).sides
        totals = [score.total for score in sheet[-1].seats][:sides]
        tried.total = totals[_seat_in(setup) % sides]
        tried.lead = round(tried.total - (sum(totals) - tried.total) / (sides - 1), 1)
    return tried


def _merit(tried: ChallengeTry) -> tuple[float, ...]:
    summary = tried.summary
    if summary.ending != match_pb2.ENDING_FINISHED:
        return ()
    return -summary.places[_seat_in(summary.setup)], tried.lead


def _not_found() -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "CHALLENGE_NOT_FOUND", "there is no such challenge")


def _played() -> Refusal:
    return not_now("CHALLENGE_PLAYED", "you have played these cards already")
