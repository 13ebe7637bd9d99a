"""Stored rooms. Of two changes made to the same version, one wins and the other is made again."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID
from weakref import WeakValueDictionary

import asyncpg

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.game.v1.match_pb2 import MatchSetup, TableSettings
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal

from ..join_codes import new_code
from ..players.admission import is_admitted, refuse_if_removed
from ..refusals import not_now, not_welcome, room_not_found
from ..seating.matches import Match, storing
from ..seating.timed_seats import SeatsHeld
from .room import Room

PAGE_SIZE = 50
NEWEST = UUID(int=2**128 - 1)

_COLUMNS = """
    rooms.id, code, opener, host, rules, settings, public, rooms.people, bots, ready, kicked,
    unaware, called_away, round, version, match_id, setup, started, released,
    host_ready_at > now() - interval '10 seconds'
        OR EXISTS (SELECT FROM presence WHERE player_id = host) AS host_is_there"""
_FROM = "FROM rooms LEFT JOIN matches ON matches.id = rooms.match_id"
_SELECT = f"SELECT {_COLUMNS} {_FROM}"
_CHANGING = """host, game, rules, settings, public, people, bots, ready, kicked, round, match_id,
    unaware, called_away"""
_VALUES = "$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13"
_UPDATE = f"""
    UPDATE rooms SET ({_CHANGING}) = ({_VALUES}), version = version + 1, touched_at = now(),
        was_public = was_public OR public,
        host_ready_at = CASE WHEN $1 = ANY(ready) THEN host_ready_at ELSE now() END,
        arrivals = array(SELECT coalesce(arrivals[array_position(people, person)], now())
                         FROM unnest($6::uuid[]) person)
    WHERE id = $14 AND version = $15"""


class Rooms:
    def __init__(self, pool: Pool, idle_seconds: float) -> None:
        self._pool = pool
        self._idle_seconds = idle_seconds
        self._turns = WeakValueDictionary[UUID, asyncio.Lock]()

    async def get(self, room_id: UUID) -> Room:
        if row := await self._pool.fetchrow(f"{_SELECT} WHERE rooms.id = $1", room_id):
            return _room(row)
        raise room_not_found()

    async def of(self, player_id: UUID) -> list[Room]:
        """One at most, but for the moment in which a player moves to another, which is first."""
        query = f"""{_SELECT} WHERE rooms.people @> ARRAY[$1::uuid]
            ORDER BY arrivals[array_position(rooms.people, $1)] DESC, rooms.id"""
        return [_room(row) for row in await self._pool.fetch(query, player_id)]

    async def offline_in(self, room: Room) -> set[UUID]:
        query = "SELECT player_id FROM presence WHERE player_id = ANY($1)"
        return set(room.members) - {row[0] for row in await self._pool.fetch(query, room.members)}

    async def open(self, room: Room, request_key: bytes | None) -> Room:
        """Returns the room that this request opened before, if it did."""
        while not await self._pool.fetchval(
            f"""INSERT INTO rooms ({_CHANGING}, id, code, opener, request_key)
                SELECT {_VALUES}, $14, $15, $1, $16 WHERE {is_admitted("$1")}
                ON CONFLICT DO NOTHING RETURNING true""",
            *(*_changing(room), room.id, room.code, request_key),
        ):
            query = f"{_SELECT} WHERE rooms.request_key = $1"
            if row := await self._pool.fetchrow(query, request_key):
                return _room(row)
            await refuse_if_removed(self._pool, room.host)
            room.code = new_code()
        await self._leave_rooms(room.host, keep=1)
        return room

    async def join(self, code: str, player_id: UUID, seat: int | None, look_first: bool) -> Room:
        while True:
            row = await self._pool.fetchrow(
                f"""SELECT {_COLUMNS}, rooms.people && array(
                        SELECT other_id FROM kept_apart WHERE player_id = $2) AS has_block
                    {_FROM} WHERE code = $1""",
                *(code, player_id),
            )
            if row is None:
                raise room_not_found("no room has that code")
            room = _room(row)
            if player_id in room.people:
                break
            if row["has_block"]:
                raise not_welcome()
            room.join(player_id, seat, look_first)
            if await self._pool.fetchval(
                f"{_UPDATE} AND {is_admitted('$16')} RETURNING true",
                *(*_changing(room), room.id, room.version, player_id),
            ):
                break
            await refuse_if_removed(self._pool, player_id)
        await self._leave_rooms(player_id, keep=1)
        return room

    async def change(self, room_id: UUID, change: Callable[[Room], object]) -> Room:
        """A match that the change begins is stored with it, and is the caller's to start.

        If it raises `SeatsHeld`, the room is as it was.
        """
        # Calls on one replica take turns, which costs less than losing the race and trying again.
        async with self._turns.setdefault(room_id, asyncio.Lock()):
            while True:
                room = await self.get(room_id)
                before, last_match = _changing(room), room.match_id
                change(room)
                if _changing(room) == before:
                    return room
                save = self._replace if room.match_id == last_match else self._replace_and_seat
                if await save(room):
                    return room

    async def note_early_vote(self, room_id: UUID, player_id: UUID, played: UUID) -> Room | None:
        """A rematch's usual vote in one statement. None for any other, such as the last."""
        row = await self._pool.fetchrow(
            f"""WITH rooms AS (
                    UPDATE rooms SET ready = ready || $2::uuid, version = version + 1,
                        touched_at = now(),
                        host_ready_at = CASE WHEN host = $2 THEN now() ELSE host_ready_at END
                    WHERE id = $1 AND match_id = $3 AND $2 = ANY(people) AND $2 <> ALL(ready)
                        AND $2 <> ALL(unaware || called_away)
                        AND NOT ready || $2 @> array_remove(people, NULL)
                    RETURNING *
                ) {_SELECT}""",
            *(room_id, player_id, played),
        )
        return _room(row) if row else None

    async def leave(self, room_id: UUID, player_id: UUID) -> None:
        with suppress(Refusal):  # It has closed.
            await self.change(room_id, lambda room: room.leave(player_id))

    async def leave_all(self, player_id: UUID) -> None:
        await self._leave_rooms(player_id, keep=0)

    async def open_to(self, player_id: UUID, game: int, before: UUID) -> list[Room]:
        rows = await self._pool.fetch(
            f"""{_SELECT} WHERE public AND rooms.id < $3
                AND $2::integer IN (game, 0) AND matches.id IS NULL
                AND EXISTS (SELECT FROM unnest(rooms.people, bots) seat(person, bot)
                            WHERE person IS NULL AND bot = 0)
                AND (touched_at > now() - interval '1 minute'
                     OR EXISTS (SELECT FROM presence WHERE player_id = host))
                AND NOT EXISTS (SELECT FROM timed_seats WHERE player_id = host)
                AND $1 <> ALL(kicked)
                AND NOT rooms.people && array(SELECT other_id FROM kept_apart WHERE player_id = $1)
                ORDER BY rooms.id DESC LIMIT $4""",
            *(player_id, game, before, PAGE_SIZE),
        )
        return [_room(row) for row in rows]

    async def being_played(self, viewer: UUID | None, game: int, before: UUID) -> list[MatchSetup]:
        """In public rooms. A match with one person has no clock, and counts while they are here."""
        rows = await self._pool.fetch(
            f"""SELECT setup {_FROM} WHERE public AND started AND matches.id < $3
                AND $2::integer IN (game, 0)
                AND (cardinality(matches.people) > 1
                     OR EXISTS (SELECT FROM presence WHERE player_id = ANY(matches.people)))
                AND NOT matches.people && array(
                    SELECT other_id FROM kept_apart WHERE player_id = $1)
                ORDER BY matches.id DESC LIMIT $4""",
            *(viewer, game, before, PAGE_SIZE),
        )
        return [MatchSetup.FromString(setup) for (setup,) in rows]

    async def close_idle(self) -> None:
        # A match with one person has no clock and may never end, so it keeps its room for a day.
        await self._pool.execute(
            """DELETE FROM rooms WHERE touched_at < now() - make_interval(secs => $1)
               AND (touched_at < now() - interval '1 day'
                    OR NOT EXISTS (SELECT FROM matches WHERE id = match_id))""",
            self._idle_seconds,
        )

    async def _leave_rooms(self, player_id: UUID, *, keep: int) -> None:
        """Keeps those entered last, so that calls that move a player at once agree on where to."""
        while rooms := (await self.of(player_id))[keep:]:
            for room in rooms:
                room.leave(player_id)
                await self._replace(room)

    async def _replace(self, room: Room) -> bool:
        if not room.members:
            query = "DELETE FROM rooms WHERE id = $1 AND version = $2 RETURNING true"
            return bool(await self._pool.fetchval(query, room.id, room.version))
        return bool(
            await self._pool.fetchval(
                f"{_UPDATE} RETURNING true", *_changing(room), room.id, room.version
            )
        )

    async def _replace_and_seat(self, room: Room) -> bool:
        assert room.match is not None
        with storing(room.match):
            # A seat on record is usual just after a match, so it is looked for and not run into.
            ((has_block, has_seat, saved),) = await self._pool.fetch(
                f"""WITH block AS (
                        SELECT FROM contacts
                        WHERE player_id = ANY($16) AND other_id = ANY($16) AND blocks
                    ), seat AS (
                        SELECT FROM timed_seats WHERE player_id = ANY($16) AND cardinality($16) > 1
                            AND EXISTS (SELECT FROM rooms WHERE id = $14 AND version = $15)
                    ), room AS (
                        {_UPDATE} AND NOT EXISTS (TABLE block) AND NOT EXISTS (TABLE seat)
                        RETURNING id, match_id
                    ), match AS (
                        INSERT INTO matches (id, room_id, people, setup, exclusive)
                        SELECT match_id, id, $16, $17, true FROM room
                    )
                    SELECT EXISTS (TABLE block), EXISTS (TABLE seat), EXISTS (TABLE room)""",
                *(*_changing(room), room.id, room.version),
                *(room.members, room.match.setup.SerializeToString()),
            )
        if has_block:
            raise not_now("BLOCKED", "two of the people here cannot sit at one table")
        if has_seat:
            raise SeatsHeld(room.members)
        return bool(saved)


def _changing(room: Room) -> tuple[object, ...]:
    return (
        *(room.host, room.rules.game),
        *(room.rules.SerializeToString(), room.settings.SerializeToString(), room.public),
        *(list(room.people), list(room.bots), set(room.ready), set(room.kicked)),
        *(room.round, room.match_id, set(room.unaware), set(room.called_away)),
    )


def _room(row: asyncpg.Record) -> Room:
    return Room(
        id=row["id"],
        code=row["code"],
        opener=row["opener"],
        host=row["host"],
        rules=Rules.FromString(row["rules"]),
        settings=TableSettings.FromString(row["settings"]),
        public=row["public"],
        people=row["people"],
        bots=row["bots"],
        ready=set(row["ready"]),
        kicked=set(row["kicked"]),
        unaware=set(row["unaware"]),
        called_away=set(row["called_away"]),
        round=row["round"],
        version=row["version"],
        match_id=row["match_id"],
        match=row["setup"]
        and Match.stored(row["setup"], row["id"], row["started"], row["released"]),
        host_is_there=row["host_is_there"],
    )
