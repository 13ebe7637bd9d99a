"""Matches started straight at table, with players whose tokens we sign ourselves."""

import asyncio
import random
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache

import asyncpg

from trickhall.api.events.v1.events_pb2 import Commit
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.account_pb2 import SignInAsGuestRequest
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest, StartMatchRequest
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub
from trickhall.client.connection import Connection
from trickhall.client.match_stream import MatchStream
from trickhall.rules.shuffle import shuffled_deal
from trickhall.runtime.database import schema_of
from trickhall.runtime.tokens import Role
from trickhall.wire.events import encode_dealt_cards
from trickhall.wire.ids import new_id
from trickhall.wire.packing import unpack_log
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import encode_rules


@dataclass
class Person:
    id: str
    token: str
    connection: Connection


@dataclass
class Table:
    id: str
    people: list[Person]

    def stream(self, seat, **options):
        return MatchStream(self.people[seat].connection, self.id, **options)

    async def play_out(self, seed=0):
        """Everyone plays at random to the end. Returns their final views."""

        async def play(seat):
            async with self.stream(seat) as match:
                await play_randomly(match, random.Random(f"{seed} {seat}"))
                return match.view

        return await asyncio.gather(*map(play, range(len(self.people))))


def new_person(system, address=None, **options):
    player_id = str(new_id())
    token = system.token(Role.PLAYER, player_id)
    return Person(player_id, token, system.connect(token, address, **options))


async def new_guest(system):
    """Someone whom the lobby knows, as advice requires."""
    accounts = AccountServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    login = (await accounts.SignInAsGuest(SignInAsGuestRequest())).login
    return Person(login.player_id, login.access_token, system.connect(login.access_token))


def internal(system, role=Role.OPERATOR, **options):
    return TableInternalServiceStub(system.connect(system.token(role), **options).channel)


@lru_cache(maxsize=2)
def _starter(system, _replicas):
    return internal(system)


async def start_table(
    system,
    rules,
    people=None,
    *,
    mode=match_pb2.MODE_PRIVATE,
    spectators=False,
    turn_clock=120,
    seven_window=0.05,
    bot_pace=0,
    deals=(),
    contest=None,
    bot=match_pb2.BOT_LEVEL_NORMAL,
    **given,
):
    """`people`, a list or a number, take the first seats, and bots the rest. Seat 0 leads."""
    if not isinstance(people, list):
        people = [new_person(system) for _ in range(people or rules.seats)]
    seats = [match_pb2.Occupant(player_id=person.id) for person in people]
    seats += [match_pb2.Occupant(bot=bot)] * (rules.seats - len(seats))
    setup = match_pb2.MatchSetup(
        match_id=str(new_id()),
        rules=encode_rules(rules),
        mode=mode,
        seats=seats,
        contest=contest,
        first_dealer=rules.seats - 1,
        settings=match_pb2.TableSettings(
            turn_clock=timedelta(seconds=turn_clock),
            seven_window=timedelta(seconds=seven_window),
            bot_pace=timedelta(seconds=bot_pace),
            allow_spectators=spectators,
        ),
    )
    await _starter(system, len(system.processes)).StartMatch(
        StartMatchRequest(setup=setup, staged_deals=map(encode_dealt_cards, deals), **given)
    )
    return Table(setup.match_id, people)


def ordinary_deal(rules):
    """A first deal for `start_table` in which no hand wins outright, as one in 4,000 does."""
    return shuffled_deal(bytes(32), rules, 0, rules.seats - 1)


@asynccontextmanager
async def clocks_stopped(system):
    """A lone table replica plays on meanwhile, but cannot renew its lease, so no time runs out."""
    connection = await asyncpg.connect(system.database_url)
    try:
        async with connection.transaction():
            await connection.execute(f"SELECT FROM {schema_of('table')}.leases FOR NO KEY UPDATE")
            yield
    finally:
        await connection.close()


async def play_randomly(match, chance):
    async for _ in match:
        if match.view.turn.legal:
            try:
                await match.act(chance.choice(match.view.turn.legal))
            except Refusal as refusal:
                if refusal.reason not in ("STALE_TURN", "MATCH_OVER"):
                    raise


async def until(match, condition):
    """Takes updates until the view meets a condition, and returns those taken."""
    taken = []
    async with asyncio.timeout(30):
        while not match.view.HasField("table") or not condition(match.view):
            taken.append(await anext(match))
    return taken


async def stored_commits(system, match_id):
    """A match's commits, whether or not it has ended."""
    ((packed, bodies),) = await system.sql(
        "table",
        """SELECT (SELECT log FROM matches JOIN entries USING (sequence) WHERE match_id = $1),
                  ARRAY(SELECT body FROM commits WHERE match_id = $1 ORDER BY version)""",
        match_id,
    )
    return list(unpack_log(packed).commits) if packed else list(map(Commit.FromString, bodies))


async def read_log(system):
    """Every entry, with its commits."""
    table, entries = internal(system), []
    while True:
        request = ReadLogRequest(after_sequence=len(entries), with_commits=True)
        batch = (await table.ReadLog(request)).batch
        if not batch.entries:
            return entries
        entries += batch.entries
