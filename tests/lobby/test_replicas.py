"""Races and matchmaking on two lobby replicas, while ranking is configured and away."""

import asyncio
import random
from contextlib import aclosing
from uuid import uuid4

import asyncpg
import pytest

from harness.system import empty_system, eventually
from tests.lobby.support import (
    TRICK_CALL,
    abandon,
    befriend,
    block,
    occupants,
    one_deal,
    refused,
    until,
)
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.api.lobby.v1 import social_pb2
from trickhall.client import BOT_LEVEL_NORMAL, GAME_DEBERC, GAME_TRICK_CALL, LoginStore, Room, Rules


@pytest.fixture(scope="module")
async def pair(postgres, tmp_path_factory):
    async with empty_system(tmp_path_factory.mktemp("pair"), postgres) as system:
        settings = {"queue_bots_seconds": 0.5}
        replicas = [system.add("lobby", **settings), system.add("lobby", "table", **settings)]
        system.add("ranking")
        await asyncio.gather(*(replica.start() for replica in replicas))
        yield system


@pytest.fixture
async def guests(pair, connect):
    """Guests who take turns between the replicas, with an empty queue."""

    async def guests(count):
        clients = [connect(pair, pair.processes[index % 2].address) for index in range(count)]
        await asyncio.gather(*(client.sign_in_as_guest() for client in clients))
        return clients

    yield guests
    await pair.sql("lobby", "DELETE FROM tickets")


async def join(client, rules, partner=None):
    partner_id = partner.player_id if partner else ""
    request = pb.JoinQueueRequest(rules=rules, decline_bots=True, partner_id=partner_id)
    return (await client.matchmaking.JoinQueue(request)).status


async def status(client):
    return (await client.matchmaking.GetQueue(pb.GetQueueRequest())).status


async def seats_of(system, client):
    query = "SELECT id FROM matches WHERE $1 = ANY(people)"
    return len(await system.sql("lobby", query, client.player_id))


async def test_fifty_joins_for_the_last_seat_admit_exactly_one(guests):
    host, *crowd = await guests(51)
    room = await host.open_room(one_deal(2))
    joins = (client.join_room(room.code) for client in crowd)
    outcomes = await asyncio.gather(*joins, return_exceptions=True)

    (winner,) = [c for c, outcome in zip(crowd, outcomes, strict=True) if isinstance(outcome, Room)]
    assert [each.reason for each in outcomes if not isinstance(each, Room)] == ["ROOM_FULL"] * 49
    started = await host.start_room(room.room_id)
    assert occupants(started.setup) == [host.player_id, winner.player_id]


async def test_strangers_are_seated_together_and_can_queue_again_when_it_ends(pair, guests):
    clients = await guests(4)
    for _match in range(2):
        seated = await asyncio.gather(
            *(c.find_match(TRICK_CALL, decline_bots=True) for c in clients)
        )
        assert sorted(each.seat for each in seated) == [0, 1, 2, 3]
        assert {each.match_id for each in seated} == {seated[0].match_id}
        assert seated[0].setup.mode == MODE_MATCHMADE
        assert not seated[0].setup.HasField("first_dealer")
        with refused("ALREADY_PLAYING"):
            await join(clients[0], TRICK_CALL)
        await abandon(clients, seated)


async def test_bots_fill_the_table_unless_declined_and_blocks_keep_people_apart(guests):
    ann, bob, cat = await guests(3)
    await block(bob, ann)
    await join(ann, one_deal(2))
    seated = await bob.find_match(one_deal(2))
    assert set(occupants(seated.setup)) == {bob.player_id, BOT_LEVEL_NORMAL}
    assert (await status(ann)).wait_reason == pb.WAIT_REASON_NO_OPPONENTS

    seated = await cat.find_match(one_deal(2), decline_bots=True)
    assert set(occupants(seated.setup)) == {ann.player_id, cat.player_id}


async def test_queueing_twice_and_cancelling_meanwhile_leaves_at_most_one_seat(
    pair, guests, connect
):
    async def dither(client, chance):
        twin = connect(pair, pair.processes[chance.randrange(2)].address, LoginStore(client.login))
        while True:
            joins = (join(each, one_deal(chance.choice([2, 3]))) for each in (client, twin))
            for outcome in await asyncio.gather(*joins, return_exceptions=True):
                assert getattr(outcome, "reason", "ALREADY_PLAYING") == "ALREADY_PLAYING"
            await asyncio.sleep(chance.uniform(0, 0.1))
            told = (await twin.matchmaking.LeaveQueue(pb.LeaveQueueRequest())).status.state
            if told != pb.QUEUE_STATE_NOT_QUEUED:
                someone_is_seated.set()
                return await client.wait_for_match()
            if chance.random() < 0.15 and someone_is_seated.is_set():
                return None

    clients, someone_is_seated = await guests(30), asyncio.Event()
    seated = await asyncio.gather(*(dither(c, random.Random(n)) for n, c in enumerate(clients)))
    assert any(seated)
    for client, assignment in zip(clients, seated, strict=True):
        assert await seats_of(pair, client) == (assignment is not None)


async def test_a_room_and_the_queue_never_seat_one_person_twice(pair, guests):
    async def race(wanted, host, stranger, chance):
        room = await host.open_room(one_deal(2))
        await wanted.join_room(room.code)
        queued = asyncio.gather(join(wanted, one_deal(2)), join(stranger, one_deal(2)))
        await asyncio.sleep(chance.uniform(0, 0.3))
        started = host.start_room(room.room_id)
        for outcome in await asyncio.gather(queued, started, return_exceptions=True):
            if isinstance(outcome, Exception):
                assert outcome.reason in ("ALREADY_PLAYING", "PLAYER_BUSY", "NOT_READY")

    clients = await guests(36)
    trios = [clients[first : first + 3] for first in range(0, len(clients), 3)]
    await asyncio.gather(*(race(*trio, random.Random(n)) for n, trio in enumerate(trios)))

    async def is_settled(client):
        return (
            await seats_of(pair, client) and (await status(client)).state != pb.QUEUE_STATE_WAITING
        )

    for wanted, _, _ in trios:
        await eventually(lambda wanted=wanted: is_settled(wanted))
    assert {await seats_of(pair, client) for client in clients} <= {0, 1}

    # Whatever a replica may have read, it is PostgreSQL that has the last word.
    second = "INSERT INTO matches (id, setup, people, exclusive) VALUES ($1, '', $2, true)"
    with pytest.raises(asyncpg.UniqueViolationError):
        await pair.sql("lobby", second, uuid4(), [trios[0][0].player_id, uuid4()])


async def test_friends_queue_as_partners_and_are_told_what_holds_them_up(guests):
    ann, bob, *others = await guests(4)
    deberc = one_deal(4)
    with refused("NOT_FRIENDS"):
        await join(ann, deberc, bob)
    await befriend(ann, bob)
    for rules in (TRICK_CALL, one_deal(3)):
        with refused("NO_PARTNERSHIPS"):
            await join(ann, rules, bob)

    assert (await join(ann, deberc, bob)).wait_reason == pb.WAIT_REASON_PARTNER_NOT_QUEUED
    invited = await bob.social.GetInvitations(social_pb2.GetInvitationsRequest())
    assert invited.invitations.invitations[0].sender.player_id == ann.player_id
    async with aclosing(ann.notifications()) as news:
        await join(bob, Rules(game=GAME_DEBERC), ann)
        await until(news, lambda n: n.queue.wait_reason == pb.WAIT_REASON_PARTNER_CHOSE_OTHERWISE)
        await join(bob, deberc, ann)
        await bob.social.RemoveFriend(social_pb2.RemoveFriendRequest(player_id=ann.player_id))
        await until(news, lambda told: told.queue.wait_reason == pb.WAIT_REASON_NOT_FRIENDS)
        await befriend(ann, bob)

        finding = (other.find_match(deberc, decline_bots=True) for other in others)
        mine, *_ = await asyncio.gather(bob.wait_for_match(), *finding)
    assert occupants(mine.setup)[(mine.seat + 2) % 4] == ann.player_id


async def test_house_rules_are_not_rated(guests):
    (ann,) = await guests(1)
    for rules in (
        Rules(game=GAME_DEBERC, forced_dealer=True),
        Rules(game=GAME_DEBERC, partners=False),
        Rules(game=GAME_TRICK_CALL, seats=3),
    ):
        with refused("NOT_RATED"):
            await join(ann, rules)


async def test_someone_who_has_walked_away_is_not_seated(pair, guests, patient_leaving):
    ann, bob = await guests(2)
    await join(ann, one_deal(2))
    await pair.sql("lobby", "UPDATE tickets SET asked_at = now() - interval '1 minute'")
    assert ann.player_id not in occupants((await bob.find_match(one_deal(2))).setup)

    waiting = asyncio.Event()
    finding = asyncio.create_task(
        ann.find_match(one_deal(3), decline_bots=True, on_status=lambda _: waiting.set())
    )
    await waiting.wait()
    finding.cancel()

    async def has_left():
        return (await status(ann)).state == pb.QUEUE_STATE_NOT_QUEUED

    await eventually(has_left)


async def test_streams_catch_up_after_the_listening_connection_is_cut(pair, guests):
    ann, bob = await guests(2)
    room = await ann.open_room(TRICK_CALL)
    async with aclosing(ann.watch_room(room.room_id)) as watching:
        await anext(watching)
        cut = await pair.sql(
            "lobby",
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
               WHERE datname = current_database() AND application_name LIKE '%listener'""",
        )
        assert len(cut) == 2
        await bob.join_room(room.code)
        await until(watching, lambda room: bob.player_id in occupants(room))
