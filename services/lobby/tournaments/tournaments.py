"""What players and operators do to tournaments, and the lists of them."""

import secrets
from collections.abc import Callable
from datetime import datetime
from uuid import UUID

from grpc import StatusCode

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.rules.shuffle import SEED_BYTES
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal, bad_request

from ..join_codes import end_of_link, read_code
from ..players.players import Player
from ..refusals import account_deleted, not_now, player_not_found
from . import rows
from .course import CHECK_IN, FINISHED, OPEN, Tournament
from .rows import COLUMNS, UNDER_WAY, changing, tournament_of
from .seating import blocks_among
from .views import Views

MAX_ENTRANTS = 4096
MAX_ORGANISED = 5
MAX_TYPED = 100

_OWN = """
    SELECT id FROM tournaments WHERE organiser = $1
    UNION SELECT tournament_id FROM entrants WHERE player_id = $1"""
_OTHERS = f"""
    public AND tournaments.id <> ALL(array({_OWN}))
    AND NOT EXISTS (SELECT FROM players WHERE id = organiser AND ban_reason IS NOT NULL)
    AND NOT EXISTS (SELECT FROM kept_apart WHERE player_id = $1 AND other_id = organiser)"""


class Tournaments:
    def __init__(self, pool: Pool) -> None:
        self.views = Views(pool)
        self._pool = pool

    async def create(
        self,
        organiser: Player,
        request_key: bytes | None,
        make_plan: Callable[[datetime], pb.TournamentPlan],
    ) -> Tournament:
        """A retry makes no plan, whose start may have passed by then."""
        async with self._pool.acquire() as connection, connection.transaction():
            # One organiser's calls take turns, so that they cannot pass the limit together.
            query = "SELECT true FROM players WHERE id = $1 FOR NO KEY UPDATE"
            if not await connection.fetchval(query, organiser.id):
                raise account_deleted()
            query = f"SELECT {COLUMNS} FROM tournaments WHERE request_key = $1"
            if row := await connection.fetchrow(query, request_key):
                return tournament_of(row)
            query = f"SELECT count(*) FROM tournaments WHERE organiser = $1 AND {UNDER_WAY}"
            count = await connection.fetchval(query, organiser.id)
            if count >= MAX_ORGANISED and not organiser.unlimited:
                message = f"you have {MAX_ORGANISED} tournaments that are not over"
                raise not_now("TOO_MANY_TOURNAMENTS", message)
            plan = make_plan(await rows.now_at(connection))
            return await rows.insert(connection, organiser.id, plan, request_key=request_key)

    async def find(self, typed: str, player_id: UUID | None) -> UUID:
        """By code or id. Ids show in matches' records, so they let no stranger into a private one.

        An operator has no `player_id`.
        """
        typed = typed[:MAX_TYPED].strip()
        try:
            tournament_id = UUID(typed)
        except ValueError:
            code = read_code(end_of_link(typed))
            found = await self._pool.fetchval("SELECT id FROM tournaments WHERE code = $1", code)
        else:
            found = await self._pool.fetchval(
                """SELECT id FROM tournaments WHERE id = $2 AND (
                       $1::uuid IS NULL OR public OR organiser = $1 OR EXISTS (
                           SELECT FROM entrants WHERE player_id = $1 AND tournament_id = $2))""",
                *(player_id, tournament_id),
            )
        if not isinstance(found, UUID):
            raise rows.not_found()
        return found

    async def enter(
        self, tournament_id: UUID, player_id: UUID, partner_id: UUID | None, *, names_partner: bool
    ) -> None:
        async with changing(self._pool, tournament_id) as (connection, tournament, now):
            tournament.require_under_way()
            if tournament.round == tournament.plan.rounds:
                raise not_now("ENTRY_CLOSED", "the last round has begun")
            entry = await connection.fetchrow(
                "SELECT side, removed FROM entrants WHERE tournament_id = $1 AND player_id = $2",
                *(tournament_id, player_id),
            )
            if entry is None:
                await _admit(connection, tournament, player_id)
            elif entry["removed"]:
                raise _not_admitted()
            if partner_id:
                await _check_partner(connection, tournament, player_id, partner_id)
            await connection.execute(
                """UPDATE entrants SET withdrawn = false, ready_from = $3,
                       partner_id = CASE WHEN $4 AND side IS NULL THEN $5 ELSE partner_id END
                   WHERE tournament_id = $1 AND player_id = $2""",
                *(tournament_id, player_id, tournament.round_to_check_in_for(now)),
                *(names_partner, partner_id),
            )
            tournament.version += 1

    async def withdraw(self, tournament_id: UUID, player_id: UUID) -> None:
        async with changing(self._pool, tournament_id) as (connection, tournament, _):
            tournament.require_under_way()
            # Someone who was never drawn leaves no trace.
            await connection.execute(
                """WITH gone AS (
                       DELETE FROM entrants WHERE tournament_id = $1 AND player_id = $2
                           AND side IS NULL AND NOT removed)
                   UPDATE entrants SET withdrawn = true
                   WHERE tournament_id = $1 AND player_id = $2 AND side IS NOT NULL""",
                *(tournament_id, player_id),
            )
            await _unseat(connection, tournament, player_id)

    async def remove(self, tournament_id: UUID, player_id: UUID, by: UUID | None) -> None:
        """With nobody to do it `by`, an operator does, here and below."""
        async with changing(self._pool, tournament_id) as (connection, tournament, _):
            _require_organiser(tournament, by)
            if by:
                tournament.require_under_way()
            if not await connection.fetchval(
                """UPDATE entrants SET removed = true
                   WHERE tournament_id = $1 AND player_id = $2 RETURNING true""",
                *(tournament_id, player_id),
            ):
                raise player_not_found()
            await _unseat(connection, tournament, player_id)

    async def cancel(self, tournament_id: UUID, by: UUID | None) -> None:
        async with changing(self._pool, tournament_id) as (_, tournament, now):
            _require_organiser(tournament, by)
            tournament.cancel(now)

    async def start(self, tournament_id: UUID, by: UUID) -> None:
        async with changing(self._pool, tournament_id) as (connection, tournament, now):
            _require_organiser(tournament, by)
            if not tournament.round:
                tournament.require_under_way()
                field = await rows.read_field(connection, tournament)
                blocks = await blocks_among(connection, field.by_player)
                if len(field.sides_for(field.checked_in, blocks)) < 2:
                    raise not_now("TOO_FEW_ENTRANTS", "fewer than two sides have checked in")
                tournament.start_now(now)

    async def clear_name(self, tournament_id: UUID) -> None:
        async with changing(self._pool, tournament_id) as (_, tournament, _now):
            tournament.plan.name = ""

    async def shuffle_anew(self) -> None:
        """After a restore: players may have seen the deals of the rounds that it took back."""
        query = f"SELECT id FROM tournaments WHERE {UNDER_WAY}"
        for (tournament_id,) in await self._pool.fetch(query):
            query = "UPDATE tournaments SET secret = $2 WHERE id = $1"
            await self._pool.execute(query, tournament_id, secrets.token_bytes(SEED_BYTES))

    async def listed_for(self, player_id: UUID) -> pb.ListTournamentsResponse:
        return pb.ListTournamentsResponse(
            own=await self._headings(
                f"""id = ANY(array({_OWN}))
                    ORDER BY CASE WHEN {UNDER_WAY} THEN next_at END, next_at DESC LIMIT 50""",
                player_id,
            ),
            open=await self._headings(
                f"{UNDER_WAY} AND {_OTHERS} ORDER BY official DESC, next_at LIMIT 50", player_id
            ),
            finished=await self._headings(
                f"state = {FINISHED} AND {_OTHERS} ORDER BY next_at DESC LIMIT 10", player_id
            ),
        )

    async def heading(self, tournament_id: UUID) -> pb.TournamentHeading:
        return (await rows.read(self._pool, tournament_id)).heading()

    async def under_way(self) -> list[pb.TournamentHeading]:
        return await self._headings(f"{UNDER_WAY} ORDER BY next_at LIMIT 200")

    async def check_ins(self, player_id: UUID) -> list[pb.TournamentHeading]:
        """Those that the player has entered, and could now check in for."""
        headings = await self._headings(
            f"""state > {OPEN} AND {UNDER_WAY} AND id = ANY(array(
                    SELECT tournament_id FROM entrants
                    WHERE player_id = $1 AND ready_from IS NULL AND NOT withdrawn AND NOT removed))
                ORDER BY state = {CHECK_IN} DESC, next_at LIMIT 10""",
            player_id,
        )
        return [each for each in headings if each.round < each.plan.rounds]

    async def trophies(self, holder: UUID, viewer: UUID, most: int | None) -> list[pb.Trophy]:
        found = await self._pool.fetch(
            f"""SELECT {COLUMNS}, place, sides
                FROM trophies JOIN tournaments ON id = tournament_id
                WHERE player_id = $1 ORDER BY next_at DESC LIMIT $2""",
            *(holder, most),
        )
        trophies = [
            pb.Trophy(
                place=row["place"], sides=row["sides"], tournament=tournament_of(row).heading()
            )
            for row in found
        ]
        for shown in (trophy.tournament for trophy in trophies if holder != viewer):
            if not shown.plan.public:
                shown.tournament_id = shown.code = shown.organiser_id = ""
        return trophies

    async def export(self, player_id: UUID) -> list[pb.Tournament]:
        ids = sorted(row["id"] for row in await self._pool.fetch(_OWN, player_id))
        return [(await self.views.of(each)).seen_by(player_id, offset=None) for each in ids]

    async def _headings(self, condition: str, *arguments: object) -> list[pb.TournamentHeading]:
        query = f"SELECT {COLUMNS} FROM tournaments WHERE {condition}"
        return [tournament_of(row).heading() for row in await self._pool.fetch(query, *arguments)]


async def _admit(connection: Connection, tournament: Tournament, player_id: UUID) -> None:
    query = "SELECT true FROM contacts WHERE player_id = $1 AND other_id = $2 AND blocks"
    if await connection.fetchval(query, tournament.organiser, player_id):
        raise _not_admitted()
    if not await connection.fetchval(
        """INSERT INTO entrants (tournament_id, number, player_id)
           SELECT $1, coalesce(max(number), 0) + 1, $2 FROM entrants WHERE tournament_id = $1
           HAVING count(*) < $3 RETURNING true""",
        *(tournament.id, player_id, MAX_ENTRANTS),
    ):
        raise not_now("TOURNAMENT_FULL", f"a tournament takes {MAX_ENTRANTS:,} players at most")


async def _check_partner(
    connection: Connection, tournament: Tournament, player_id: UUID, partner_id: UUID
) -> None:
    if not tournament.has_partners or partner_id == player_id:
        raise bad_request("partner_id needs a game with partners, and another player")
    query = "SELECT true FROM players WHERE id = $1 FOR KEY SHARE"
    if not await connection.fetchval(query, partner_id):
        raise player_not_found()
    sides = await connection.fetchval(
        """SELECT array(SELECT side FROM entrants
                        WHERE tournament_id = $1 AND player_id = ANY($2) AND side IS NOT NULL)""",
        *(tournament.id, [player_id, partner_id]),
    )
    if sides and not (len(sides) == 2 and sides[0] == sides[1]):
        raise not_now("PARTNER_FIXED", "one of you has already been drawn for a round")


async def _unseat(connection: Connection, tournament: Tournament, player_id: UUID) -> None:
    await connection.execute(
        """INSERT INTO evictions (match_id, player_id)
           SELECT id, $2 FROM matches JOIN tournament_tables ON match_id = id
           WHERE people @> ARRAY[$2::uuid] AND tournament_id = $1
           FOR KEY SHARE OF matches ON CONFLICT DO NOTHING""",
        *(tournament.id, player_id),
    )
    tournament.version += 1


def _require_organiser(tournament: Tournament, player_id: UUID | None) -> None:
    if player_id and player_id != tournament.organiser:
        message = "only the organiser can do that"
        raise Refusal(StatusCode.PERMISSION_DENIED, "NOT_ORGANISER", message)


def _not_admitted() -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "NOT_ADMITTED", "you cannot enter this tournament")
