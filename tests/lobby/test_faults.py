import asyncio

import asyncpg

from harness.commands import command_here
from harness.system import eventually
from harness.tables import start_table
from tests.lobby.support import TRICK_CALL, abandon, occupants, one_deal, refused, until
from trickhall.api.lobby.v1 import matchmaking_pb2, room_pb2
from trickhall.api.lobby.v1.room_pb2_grpc import RoomServiceStub
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.client import MatchStream, Refusal
from trickhall.rules import Game, Rules
from trickhall.runtime.secrets import rotate_player_key
from trickhall.runtime.tokens import Role


async def test_a_lobby_killed_before_start_match_strands_nobody(own_system, guests_of):
    """It never comes back, and a replica that has heard of none of this starts its matches."""
    lobby, successor = own_system.add("lobby"), own_system.add("lobby", "table")
    await lobby.start()
    solo, host, friend, *strangers = await guests_of(own_system, 5)
    room = await host.open_room(one_deal(2))
    await friend.join_room(room.code)
    # With table not yet up, each match is stored and none can be started.
    waiting = asyncio.gather(
        solo.play_solo(TRICK_CALL),
        friend.wait_for_start(room.room_id),
        *(each.find_match(one_deal(2), decline_bots=True) for each in strangers),
    )
    starting = asyncio.create_task(host.start_room(room.room_id))

    async def all_stored():
        return len(await own_system.sql("lobby", "SELECT FROM matches WHERE NOT started")) == 3

    await eventually(all_stored)
    await lobby.kill()
    starting.cancel()
    await successor.start()

    clients = [solo, friend, *strangers]
    for client, assignment in zip(clients, await waiting, strict=True):
        async with client.play(assignment) as match:
            assert (await anext(match)).snapshot
        assert len(await client.matches_in_progress()) == 1
    assert len(await host.matches_in_progress()) == 1


HOLD_SOLO_MATCHES = """DO $$ BEGIN
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
    CREATE TRIGGER hold BEFORE INSERT ON matches FOR EACH ROW WHEN (NOT NEW.has_clock)
        EXECUTE FUNCTION hold();
END $$"""


async def test_a_match_is_kept_if_table_fills_up_while_storing_it(own_system, guests_of):
    await own_system.start("lobby", "table", max_matches=1)
    (player,) = await guests_of(own_system, 1)
    await own_system.sql("table", HOLD_SOLO_MATCHES)
    holder = await asyncpg.connect(own_system.database_url)
    await holder.execute("SELECT pg_advisory_lock(1)")
    starting = asyncio.create_task(player.play_solo(TRICK_CALL))
    held = "SELECT FROM pg_stat_activity WHERE wait_event = 'advisory' AND query ~ 'has_clock'"
    await eventually(lambda: own_system.sql("table", held))
    in_the_way = await start_table(own_system, Rules(Game.TRICK_CALL))

    retries = set()

    async def has_been_refused():
        """A retry is made only once the one before it has been answered."""
        rows = await own_system.sql("lobby", "SELECT retry_at FROM matches")
        retries.update(retry_at for (retry_at,) in rows)
        return len(retries) > 2 or not rows

    await eventually(has_been_refused)
    await holder.close()
    operator = own_system.connect(own_system.token(Role.OPERATOR)).channel
    await TableAdminServiceStub(operator).AbortMatch(AbortMatchRequest(match_id=in_the_way.id))

    match_id = (await starting).match_id
    assert [seat.match_id for seat in await player.matches_in_progress()] == [match_id]


async def test_a_full_server_says_when_to_retry_and_holds_nobody(own_system, guests_of):
    await own_system.start("lobby", "table", max_matches=1)
    first, host, *strangers = await guests_of(own_system, 4, patience=1)
    in_the_way = await first.play_solo(TRICK_CALL)

    room = await host.open_room(TRICK_CALL)
    for attempt in (host.play_solo(TRICK_CALL), host.start_room(room.room_id, 0)):
        with refused("TABLE_FULL") as caught:
            await attempt
        assert caught.value.retry_after > 0
    room = (await host.rooms.GetRoom(room_pb2.GetRoomRequest())).room
    assert (room.state, room.round) == (room_pb2.ROOM_STATE_WAITING, 0)

    reasons = set()
    finding = asyncio.gather(
        *(
            each.find_match(
                one_deal(2), decline_bots=True, on_status=lambda told: reasons.add(told.wait_reason)
            )
            for each in strangers
        )
    )
    await eventually(lambda: matchmaking_pb2.WAIT_REASON_SERVER_FULL in reasons)
    await abandon([first], [in_the_way])
    seated = await finding
    assert set(occupants(seated[0].setup)) == {each.player_id for each in strangers}
    assert not await host.matches_in_progress()


async def test_nobody_is_thrown_out_as_tokens_expire_and_keys_change(own_system, guests_of):
    await own_system.start("lobby", "table", access_token_seconds=3, room_idle_seconds=1)
    (ann,) = await guests_of(own_system, 1)
    assignment = await ann.play_solo(TRICK_CALL)
    first_token, news = ann.login.access_token, ann.notifications()
    await anext(news)

    rotated = await command_here(own_system, "admin", "rotate-keys")
    assert "now signed by key" in rotated.stdout, rotated.stderr
    await until(news, lambda _: ann.login.access_token != first_token)
    by_ticket = own_system.connect(assignment.ticket)
    async with MatchStream(by_ticket, assignment.match_id) as match:
        assert (await anext(match)).snapshot

    leaked = own_system.token(Role.PLAYER, ann.player_id)
    rotate_player_key(own_system.data.secrets, revoke=True)

    async def leak_is_useless():
        try:
            await RoomServiceStub(own_system.connect(leaked).channel).ListOpenRooms(
                room_pb2.ListOpenRoomsRequest()
            )
        except Refusal as refusal:
            return refusal.reason == "TOKEN_INVALID"

    await eventually(leak_is_useless)
    room = await ann.open_room(TRICK_CALL)
    with refused("ROOM_NOT_FOUND"):
        await until(ann.watch_room(room.room_id), lambda _: False)
