import asyncio

from tests.lobby.support import TRICK_CALL
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb


async def test_a_search_cancelled_while_its_join_is_on_the_way_leaves_the_queue(
    guests, patient_leaving
):
    (player,) = await guests(1)
    join, on_the_way = player.matchmaking.JoinQueue, asyncio.Queue()

    async def arrive_late(request):
        await asyncio.sleep(0.2)
        return await join(request)

    def send(request):
        on_the_way.put_nowait(arriving := asyncio.create_task(arrive_late(request)))
        return asyncio.shield(arriving)

    player.matchmaking.JoinQueue = send
    finding = asyncio.create_task(player.find_match(TRICK_CALL, decline_bots=True))
    arriving = await on_the_way.get()
    finding.cancel()
    await asyncio.wait([finding, arriving])

    status = (await player.matchmaking.GetQueue(pb.GetQueueRequest())).status
    assert arriving.result().status.state != pb.QUEUE_STATE_NOT_QUEUED
    assert status.state == pb.QUEUE_STATE_NOT_QUEUED
