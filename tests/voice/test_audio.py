"""Real peers, with Opus through a real coturn."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from harness.system import eventually
from harness.voices import TONES, Voice
from tests.lobby.support import block, one_deal, play_out
from tests.voice.support import Caller, room_of


@asynccontextmanager
async def in_call(clients, room):
    """They all join at the same moment."""
    voices = [Voice(hertz) for hertz in TONES[: len(clients)]]
    async with AsyncExitStack() as stack:
        entering = map(
            stack.enter_async_context, map(lambda c, v: c.call(room, v), clients, voices)
        )
        yield voices, await asyncio.gather(*entering)


async def hear_each_other(clients, voices, apart=()):
    """Waits until everyone has, from now on, heard the right tones and no others."""
    for voice in voices:
        voice.forget()
    for listener, voice in zip(clients, voices, strict=True):
        expected = {
            speaker.player_id: 0 if other.muted else other.hertz
            for speaker, other in zip(clients, voices, strict=True)
            if speaker is not listener and {speaker, listener} != set(apart)
        }
        await eventually(lambda: voice.tones() == expected, 60)  # noqa: B023


async def test_four_strangers_hear_each_other_through_the_relay_until_two_are_blocked(
    spread_guests,
):
    clients = await spread_guests(4)
    room = await room_of(clients, public=True)
    async with in_call(clients, room) as (voices, calls):
        await hear_each_other(clients, voices)
        for link in (link for voice in voices for link in voice.links):
            candidates = link.connection.remoteDescription.sdp.split("a=candidate:")[1:]
            assert candidates
            assert all(" typ relay raddr 0.0.0.0" in candidate for candidate in candidates)

        await block(clients[0], clients[1])
        await eventually(lambda: [len(call.state.peers) for call in calls] == [2, 2, 3, 3])
        await eventually(lambda: all(closed_links(voice) for voice in voices[:2]))
        await hear_each_other(clients, voices, apart=clients[:2])

        await block(clients[0], clients[1], blocked=False)
        await calls[2].set_muted(True)
        await hear_each_other(clients, voices)
        muted = await eventually(lambda: [p.player_id for p in calls[3].state.peers if p.muted])
        assert muted == [clients[2].player_id]


def closed_links(voice):
    return [link for link in voice.links if link.connection.connectionState == "closed"]


async def test_audio_and_play_go_on_with_every_voice_replica_killed(replicated, spread_guests):
    clients = await spread_guests(2)
    room = await room_of(clients, one_deal(2), public=True)
    async with in_call(clients, room) as (voices, calls):
        await hear_each_other(clients, voices)
        links = [list(voice.links) for voice in voices]
        peer_ids = [call.state.peer_id for call in calls]

        await replicated.replicas[0].kill()
        await calls[0].set_muted(True)
        await eventually(lambda: calls[1].state.peers[0].muted)
        await replicated.replicas[1].kill()
        voices[0].muted = False
        await hear_each_other(clients, voices)
        await clients[0].start_room(room.room_id)
        seats = [await client.wait_for_start(room.room_id) for client in clients]
        views = await asyncio.gather(*map(play_out, clients, seats))
        assert all(view.result.places for view in views)

        await replicated.sql("voice", "UPDATE peers SET seen_at = now() - interval '1 hour'")
        await replicated.replicas[0].start()
        await eventually(lambda: not calls[1].state.peers[0].muted)
        await hear_each_other(clients, voices)
        assert [voice.links for voice in voices] == links
        assert [call.state.peer_id for call in calls] == peer_ids


async def test_friends_need_no_relay_and_a_broken_link_is_made_again(guests):
    clients = await guests(3)
    room = await room_of(clients)
    friends, troublemaker = clients[:2], Caller(clients[2], room)
    async with in_call(friends, room) as (voices, calls):
        await hear_each_other(friends, voices)
        assert not calls[0].state.ice_servers
        assert " 127.0.0.1 " in voices[0].links[0].connection.remoteDescription.sdp

        async with troublemaker.joined():
            for call in calls:
                await troublemaker.send(call.state.peer_id, offer="m=audio nonsense")
            await voices[0].links[0].connection.close()
            await eventually(lambda: all(len(closed_links(voice)) >= 2 for voice in voices))
            await hear_each_other(friends, voices)

        voices[0].muted_player_ids.add(friends[1].player_id)
        voices[0].forget()
        heard = voices[1].frame_counts[friends[0].player_id]
        await eventually(lambda: voices[1].frame_counts[friends[0].player_id] > heard + 20)
        assert voices[0].tones() == {}
