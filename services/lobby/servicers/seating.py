"""`SeatingInternalService`."""

import asyncio
from collections.abc import AsyncIterator
from uuid import UUID

from asyncpg import Record

from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE, MatchSetup
from trickhall.api.lobby.v1 import seating_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.values import decode_rules

from ..changes import Changes
from ..seating.matches import AFTERMATH, made_at_ms

GATHERING_SECONDS = 0.05

_SEATINGS = """
    SELECT table_id, rooms.people, arrivals, public OR was_public AS listed,
           match.id AS match_id, match.setup, coalesce(match.people, ended.people) AS players
    FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (id, place)
    LEFT JOIN ended_matches ended ON ended.id = asked.id AND ended_at > now() - $2::interval
    CROSS JOIN coalesce((SELECT room_id FROM matches WHERE id = asked.id), ended.room_id, asked.id)
        AS table_id
    LEFT JOIN rooms ON rooms.id = table_id
    LEFT JOIN LATERAL (
        SELECT * FROM matches WHERE id = table_id
        UNION ALL SELECT * FROM matches WHERE room_id = table_id LIMIT 1
    ) match ON true
    ORDER BY place"""


class SeatingServicer:
    def __init__(self, pool: Pool, changes: Changes) -> None:
        self._pool = pool
        self._changes = changes

    @rpc(Role.VOICE, Role.OPERATOR)
    async def get_seatings(self, request: pb.GetSeatingsRequest, _: Call) -> pb.GetSeatingsResponse:
        ids = [parse_id(text, "ids") for text in request.ids]
        rows = await self._pool.fetch(_SEATINGS, ids, AFTERMATH)
        return pb.GetSeatingsResponse(seatings=map(_seating, rows))

    @rpc(Role.VOICE, Role.OPERATOR)
    async def watch_seatings(
        self, _request: pb.WatchSeatingsRequest, _: Call
    ) -> AsyncIterator[pb.WatchSeatingsResponse]:
        with self._changes.subscribe("room") as subscription:
            while True:
                ids = {topic.partition(":")[2] for topic in await subscription.next()}
                yield pb.WatchSeatingsResponse(table_ids=ids - {""}, all_tables="" in ids)
                await asyncio.sleep(GATHERING_SECONDS)


def _seating(row: Record) -> pb.Seating:
    setup = MatchSetup.FromString(row["setup"] or b"")
    seating = pb.Seating(
        table_id=str(row["table_id"]),
        strangers=row["listed"] is not False,
        rated_partners=setup.mode == MODE_MATCHMADE and _has_partners(setup),
    )
    members = {
        person: arrival
        for person, arrival in zip(row["people"] or (), row["arrivals"] or (), strict=False)
        if person
    }
    match_id: UUID | None = row["match_id"]
    players = row["players"] if row["players"] and (match_id or not members) else []
    for person, arrival in members.items():
        onlooker = match_id is not None and person not in players
        seating.sitters.add(player_id=str(person), onlooker=onlooker, since=arrival)
    for person in players:
        if person not in members:
            sitter = seating.sitters.add(player_id=str(person))
            if match_id and match_id != row["table_id"]:
                # They have left the room.
                sitter.since.FromMilliseconds(made_at_ms(match_id))
    return seating


def _has_partners(setup: MatchSetup) -> bool:
    rules = decode_rules(setup.rules)
    return rules.sides < rules.seats
