from harness.commands import command_here
from harness.system import eventually
from tests.lobby.support import abandon, block, one_deal
from trickhall.api.lobby.v1.play_pb2 import ListLiveMatchesRequest
from trickhall.api.lobby.v1.play_pb2_grpc import PlayServiceStub
from trickhall.api.lobby.v1.room_pb2 import UpdateRoomRequest
from trickhall.client import GAME_TRICK_CALL, TableSettings


async def test_only_a_public_table_that_lets_others_watch_is_listed(system, guests):
    async def playing(public, allow_spectators):
        host, guest = await guests(2)
        settings = TableSettings(allow_spectators=allow_spectators)
        room = await host.open_room(one_deal(2), settings, public=public)
        await guest.join_room(room.code)
        seat = await host.start_room(room.room_id)
        await host.rooms.UpdateRoom(UpdateRoomRequest(room_id=room.room_id, public=True))
        return (host, guest), seat

    async def listed(play, **wanted):
        page = await play.ListLiveMatches(ListLiveMatchesRequest(**wanted))
        return {live.setup.match_id for live in page.matches} & {t[1].match_id for t in tables}

    tables = [await playing(*terms) for terms in ((True, True), (True, False), (False, True))]
    people, watchable = tables[0]
    anyone, (blocked,) = PlayServiceStub(system.connect().channel), await guests(1)
    await block(people[0], blocked)

    assert await listed(anyone) == {watchable.match_id}
    assert not await listed(anyone, game=GAME_TRICK_CALL)
    assert not await listed(blocked.matches)
    assert watchable.match_id in (await command_here(system, "live")).stdout

    async def is_gone():
        return not await listed(anyone)

    for people, _ in tables:
        await abandon(people, [(await each.matches_in_progress())[0] for each in people])
    await eventually(is_gone)
