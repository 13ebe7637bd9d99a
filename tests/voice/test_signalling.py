import asyncio
from contextlib import AsyncExitStack

from harness.system import eventually
from tests.lobby.support import block, refused
from tests.voice.support import BROWSER_OFFER, PRIVATE_PARTS, Caller, reading, room_of
from trickhall.api.lobby.v1 import room_pb2
from trickhall.api.voice.v1 import chat_pb2
from trickhall.api.voice.v1.call_pb2 import Candidate

HOST = Candidate(candidate="candidate:8421630 1 udp 2122260223 192.0.2.77 54400 typ host")
RELAY = Candidate(
    candidate="candidate:8421630 1 udp 41885439 203.0.113.7 50000 typ relay raddr 198.51.100.23 "
    "rport 54400 generation 0 ufrag F7gI network-cost 999",
    sdp_mid="0",
)


def make_public(client, room, public=True):
    return client.rooms.UpdateRoom(room_pb2.UpdateRoomRequest(room_id=room.room_id, public=public))


async def test_friends_get_signals_as_they_were_sent_and_once(spread_guests):
    clients = await spread_guests(2)
    room = await room_of(clients)
    ann, bob = (Caller(client, room) for client in clients)
    async with ann.joined() as anns, bob.joined() as bobs:
        assert not bobs.state.relay_only
        assert [peer.peer_id for peer in bobs.state.peers] == [anns.state.peer_id]
        assert bobs.state.peer_id > anns.state.peer_id
        for _ in range(2):
            await bob.send(anns.state.peer_id, request_id="offer", offer=BROWSER_OFFER)
        await bob.send(anns.state.peer_id, candidate=HOST)
        await eventually(lambda: len(anns.items) == 2)
    assert anns.items[0].signal.offer == BROWSER_OFFER
    assert anns.items[1].signal.candidate == HOST
    assert {item.from_peer_id for item in anns.items} == {bobs.state.peer_id}
    assert not bobs.items


async def test_strangers_learn_no_address_even_after_the_host_hides_the_room(
    replicated, spread_guests
):
    clients = await spread_guests(2)
    room = await room_of(clients, public=True)
    await make_public(clients[0], room, False)
    ann, bob = (Caller(client, room) for client in clients)
    async with ann.joined() as anns, bob.joined() as bobs:
        assert bobs.state.relay_only
        await bob.send(anns.state.peer_id, offer=BROWSER_OFFER)
        for candidate in (HOST, RELAY, Candidate(sdp_mid="0")):
            await bob.send(anns.state.peer_id, candidate=candidate)
        await eventually(lambda: len(anns.items) == 3)
    offer, relay, end = (item.signal for item in anns.items)
    assert "203.0.113.7 50000 typ relay" in offer.offer
    assert "203.0.113.7 50000 typ relay" in relay.candidate.candidate
    assert end.candidate == Candidate(sdp_mid="0")
    stored = await replicated.sql(
        "voice", "SELECT body FROM signals WHERE table_id = $1", room.room_id
    )
    for seen in (str([offer, relay]), str([row["body"] for row in stored])):
        assert not [part for part in PRIVATE_PARTS if part in seen]


async def test_with_no_relay_a_public_table_has_no_voice_and_says_why(guests):
    (ann,) = await guests(1)
    room = await room_of([ann])
    async with reading(ann, room) as reader, Caller(ann, room).joined() as call:
        await eventually(lambda: reader.state.calling_player_ids == [ann.player_id])
        await make_public(ann, room)
        await call.ends_with("NO_RELAY")
        assert "no TURN relay" in str(call.refusal)
        no_voice = chat_pb2.ChatState(voice=chat_pb2.RESTRICTION_NO_RELAY)
        await eventually(lambda: reader.state == no_voice)


async def test_only_those_in_the_call_can_signal_and_a_block_stops_it(guests):
    ann, bob, cat, outsider = await guests(4)
    room = await room_of([ann, bob, cat])
    bobs_side, cats_side = Caller(bob, room), Caller(cat, room)
    async with Caller(ann, room).joined() as anns, bobs_side.joined():
        async with Caller(outsider, room).joined() as outsiders:
            await outsiders.ends_with("NOT_SEATED")
        with refused("NOT_SEATED"):
            await Caller(outsider, room).send(anns.state.peer_id, offer=BROWSER_OFFER)
        with refused("NOT_IN_CALL"):
            await cats_side.send(anns.state.peer_id, offer=BROWSER_OFFER)
        for bad in ({}, {"offer": "hello"}, {"answer": BROWSER_OFFER * 20}):
            with refused("BAD_REQUEST"):
                await bobs_side.send(anns.state.peer_id, **bad)
        with refused("BAD_REQUEST"):
            await bobs_side.send(anns.state.peer_id, offer=BROWSER_OFFER + "m=video 9 RTP 96\r\n")

        await eventually(lambda: anns.state.peers)
        await block(ann, bob)
        await eventually(lambda: not anns.state.peers)
        await bobs_side.send(anns.state.peer_id, offer=BROWSER_OFFER)
        async with cats_side.joined() as cats:
            await cats_side.send(anns.state.peer_id, candidate=HOST)
            await eventually(lambda: anns.items)
    assert [item.from_peer_id for item in anns.items] == [cats.state.peer_id]


async def test_a_reconnect_keeps_the_place_and_loses_no_signal(guests):
    clients = await guests(2)
    room = await room_of(clients)
    ann, bob = (Caller(client, room) for client in clients)
    async with bob.joined():
        async with ann.joined() as before:
            await bob.send(before.state.peer_id, offer=BROWSER_OFFER)
            await eventually(lambda: before.items)
        await bob.send(before.state.peer_id, candidate=HOST)
        async with ann.joined(after_number=before.items[0].number) as after:
            await eventually(lambda: after.items)
    assert after.state == before.state
    assert [item.signal.candidate for item in after.items] == [HOST]


async def test_leaving_and_a_second_device_leave_no_ghost(spread_guests):
    ann, bob = clients = await spread_guests(2)
    room = await room_of(clients)
    async with Caller(ann, room).joined() as anns:
        phone, laptop = Caller(bob, room), Caller(bob, room)
        async with phone.joined() as phones, laptop.joined() as laptops:
            await phones.ends_with("NOT_IN_CALL")
            await phone.leave()
            await eventually(
                lambda: [p.peer_id for p in anns.state.peers] == [laptops.state.peer_id]
            )
            await laptop.leave()
            await laptops.ends_with("NOT_IN_CALL")
            await eventually(lambda: not anns.state.peers)


async def test_a_player_who_vanishes_is_dropped_after_the_grace(system, guests):
    ann, bob = clients = await guests(2)
    room = await room_of(clients)

    async def is_dropped_with_time():
        statement = "UPDATE peers SET seen_at = seen_at - interval '15 s' WHERE player_id = $1"
        await system.sql("voice", statement, bob.player_id)
        await asyncio.sleep(0.2)
        return not anns.state.peers

    async with Caller(ann, room).joined() as anns:
        async with Caller(bob, room).joined():
            await eventually(lambda: anns.state.peers)
        await eventually(is_dropped_with_time, 60)
        assert anns.refusal is None


async def test_streams_and_signals_are_limited(guests):
    (ann,) = await guests(1)
    room = await room_of([ann])
    caller = Caller(ann, room)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(caller.joined())
        readers = [stack.enter_async_context(reading(ann, room)) for _ in range(16)]
        refusals = [reader.refusal for reader in await asyncio.gather(*readers)]
        assert [refusal.reason for refusal in refusals if refusal] == ["TOO_MANY_STREAMS"]
        ann.connection.patience = 0
        flood = (caller.send(0, candidate=HOST) for _ in range(300))
        outcomes = await asyncio.gather(*flood, return_exceptions=True)
        assert {refusal.reason for refusal in outcomes if refusal} == {"RATE_LIMITED"}
