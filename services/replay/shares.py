"""Links by which a player shows a match to anyone, and what such a link leaves out."""

import secrets
from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.game.v1.match_pb2 import CONTEST_KIND_RETRY, MatchSetup
from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.feeds import LOG_FEED
from trickhall.wire.refusal import Refusal

from . import steps
from .access import PUBLIC_MODES

CODE_BYTES = 16
NEWEST = UUID(int=2**128 - 1)

_EPOCH = f"(SELECT epoch FROM feed_positions WHERE name = '{LOG_FEED.name}')"
_COLUMNS = "code, match_id::text, seat, reach, shared_at"


class Shares:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def make(self, player_id: UUID, setup: MatchSetup) -> pb.Share:
        people = [occupant.player_id for occupant in setup.seats]
        if str(player_id) not in people:
            raise _not_seated()
        async with self._pool.acquire() as connection, connection.transaction():
            # A deletion is then either seen here, or finds this link to drop.
            await connection.execute("LOCK TABLE forgotten IN SHARE MODE")
            query = f"DELETE FROM shares WHERE player_id = $1 AND epoch <> {_EPOCH}"
            await connection.execute(query, player_id)
            row = await connection.fetchrow(
                f"""INSERT INTO shares AS made (player_id, match_id, code, seat, reach, epoch)
                    SELECT $1, $2, $3, $4, $5, {_EPOCH}
                    WHERE NOT EXISTS (SELECT FROM forgotten WHERE player_id = $1)
                    ON CONFLICT (player_id, match_id) DO UPDATE SET code = made.code
                    RETURNING {_COLUMNS}""",
                *(player_id, UUID(setup.match_id), secrets.token_hex(CODE_BYTES)),
                *(people.index(str(player_id)), _reach_of(setup)),
            )
        if row is None:
            raise _not_seated()
        return _share(row)

    async def of(self, player_id: UUID, before: UUID, most: int) -> list[pb.Share]:
        rows = await self._pool.fetch(
            f"""SELECT {_COLUMNS} FROM shares
                WHERE player_id = $1 AND match_id < $2 AND epoch = {_EPOCH}
                ORDER BY shares.match_id DESC LIMIT $3""",
            *(player_id, before, most),
        )
        return [_share(row) for row in rows]

    async def find(self, code: str) -> pb.Share:
        query = f"SELECT {_COLUMNS} FROM shares WHERE code = $1 AND epoch = {_EPOCH}"
        if row := await self._pool.fetchrow(query, code.lower()):
            return _share(row)
        message = "there is no such link, or it has been withdrawn"
        raise Refusal(StatusCode.NOT_FOUND, "SHARE_NOT_FOUND", message)

    async def withdraw(self, player_id: UUID, code: str) -> None:
        query = "DELETE FROM shares WHERE player_id = $1 AND code = $2"
        await self._pool.execute(query, player_id, code.lower())


async def shown_by(
    share: pb.Share, match: pb.Match, seat: int | None
) -> pb.GetSharedReplayResponse:
    """`match` has its log, and is spoilt."""
    is_limited = share.reach == pb.REACH_OWN_SEAT
    seat = share.seat if seat is None or is_limited else seat
    told = await steps.all_steps(match, pb.Viewpoint(seat=seat, open_cards=not is_limited))
    match.ClearField("log")
    setups = match.summary.setup, told[0].update.view.table.setup
    if share.reach != pb.REACH_PUBLIC:
        for setup in setups:
            _withhold_names(setup, share.seat)
    if is_limited:
        # Every hand can be worked out from the seed.
        for step in told:
            if step.update.view.HasField("result"):
                step.update.view.result.ClearField("seed")
    return pb.GetSharedReplayResponse(match=match, steps=told, reach=share.reach)


def _withhold_names(setup: MatchSetup, sharers_seat: int) -> None:
    """The ids too, since the match and its contest tell who played to whoever can name them."""
    setup.ClearField("match_id")
    if setup.HasField("contest"):
        setup.contest.ClearField("id")
        setup.contest.ClearField("seal")
    for seat, occupant in enumerate(setup.seats):
        if seat != sharers_seat and not occupant.bot:
            occupant.Clear()


def _reach_of(setup: MatchSetup) -> pb.Reach.ValueType:
    if setup.mode in PUBLIC_MODES:
        return pb.REACH_PUBLIC
    people = sum(not occupant.bot for occupant in setup.seats)
    # A retry has the hands of an earlier match, which may have been other people's.
    is_alone = people == 1 and setup.contest.kind != CONTEST_KIND_RETRY
    return pb.REACH_ALL_CARDS if is_alone else pb.REACH_OWN_SEAT


def _share(row: Record) -> pb.Share:
    return pb.Share(**dict(row))


def _not_seated() -> Refusal:
    message = "only someone who played in a match can share it"
    return Refusal(StatusCode.PERMISSION_DENIED, "NOT_SEATED", message)
