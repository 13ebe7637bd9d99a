"""Called-off matches, and the wait that leaving or not coming earns."""

import asyncio
import random
import signal
from datetime import UTC, datetime, timedelta

import pytest

from harness.system import empty_system, eventually
from tests.lobby.support import abandon, befriend, occupants, one_deal, refused
from trickhall.api.game.v1.match_pb2 import END_REASON_NOT_JOINED, FATE_LEFT, FATE_NEVER_CAME
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.api.lobby.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest, VoidMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.client import make_rules
from trickhall.client.connection import bearer
from trickhall.runtime.http.marking import VIA_WEB
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.queue.pairing import Party, form_tables
from trickhall.services.lobby.queue.strikes import MEMORY, Strike, tally

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
TWO, FOUR = one_deal(2), one_deal(4)


@pytest.fixture(scope="module")
async def _hasty(postgres, tmp_path_factory):
    async with empty_system(tmp_path_factory.mktemp("hasty"), postgres) as system:
        await system.start("lobby", "table", join_seconds=5)
        yield system


@pytest.fixture
async def hasty(_hasty):
    yield _hasty
    await _hasty.sql("lobby", "DELETE FROM tickets")


def wish(rules, partner=None):
    partner_id = partner.player_id if partner else ""
    return pb.JoinQueueRequest(rules=rules, decline_bots=True, partner_id=partner_id)


async def status(client):
    return (await client.matchmaking.GetQueue(pb.GetQueueRequest())).status


async def rated_match(*clients, rules=TWO):
    return await asyncio.gather(*(each.find_match(rules, decline_bots=True) for each in clients))


async def wait_in_vain(client, assignment):
    async with client.play(assignment) as match:
        async for _ in match:
            pass
    assert match.view.result.reason == END_REASON_NOT_JOINED


async def has_ended(system, assignment):
    async def is_forgotten():
        query = "SELECT FROM matches WHERE id = $1"
        return not await system.sql("lobby", query, assignment.match_id)

    await eventually(is_forgotten)


def test_the_wait_grows_with_each_strike_in_a_day_and_the_first_is_free():
    waits = []
    for count in range(1, 9):
        strikes = [Strike(NOON - timedelta(hours=hours), FATE_LEFT) for hours in range(count)]
        told = tally(strikes, NOON)
        until = told.wait_until.ToDatetime(UTC) if told.HasField("wait_until") else NOON
        waits.append((until - NOON) // timedelta(minutes=1))
        assert told.count == count
    assert waits == [0, 2, 5, 15, 30, 60, 60, 60]
    assert tally(strikes, NOON + MEMORY) is None


@pytest.mark.parametrize("seed", range(20))
def test_a_wait_ends_when_it_said_that_it_would(seed):
    chance = random.Random(seed)
    ages = [0, *(chance.uniform(22, 25) for _ in range(8))]
    strikes = [Strike(NOON - timedelta(hours=age), FATE_LEFT) for age in ages]
    promised = tally(strikes, NOON).wait_until
    for minutes in range(70):
        now = NOON + timedelta(minutes=minutes)
        told = tally(strikes, now)
        assert told.HasField("wait_until") == (now < promised.ToDatetime(UTC))
        assert not told.HasField("wait_until") or told.wait_until == promised


def test_whoever_was_sent_back_chooses_first_and_is_not_given_bots_at_once():
    back = Party(1400, ("back",), waited=35, accepts_bots=True, sent_back=1)
    patient, other = Party(1500, ("patient",), 600, False), Party(1490, ("other",), 1, False)
    assert list(form_tables([patient, other, back], 2, {}, 20)) == [[back, other]]
    assert list(form_tables([back], 2, {}, 20)) == []
    assert len(list(form_tables([back._replace(sent_back=20)], 2, {}, 20))) == 1


async def test_matches_that_are_called_off(hasty, guests_of):
    """Each has a queue of its own, and they share one wait, long enough for a busy machine."""
    async with asyncio.TaskGroup() as group:
        for story in (
            the_others_go_back_to_the_queue_with_their_partners,
            someone_who_leaves_the_queue_just_then_stays_out,
            a_browser_is_charged_only_for_a_match_that_it_heard_of,
        ):
            group.create_task(story(hasty, guests_of))


async def the_others_go_back_to_the_queue_with_their_partners(hasty, guests_of):
    ann, bob, cat, absent, latecomer = await guests_of(hasty, 5)
    await befriend(ann, bob)
    for client, partner in ((ann, bob), (bob, ann), (cat, None), (absent, None)):
        await client.matchmaking.JoinQueue(wish(FOUR, partner))
    present, before = [ann, bob, cat], await status(ann)
    seats = await asyncio.gather(*(client.wait_for_match() for client in present))
    await asyncio.gather(*map(wait_in_vain, present, seats))
    called_off, heard = seats[0].match_id, []
    again = asyncio.gather(
        ann.wait_for_match(heard.append, after=called_off),
        *(client.wait_for_match(after=called_off) for client in (bob, cat)),
    )
    await eventually(lambda: heard)
    assert (heard[0].state, heard[0].called_off_match_id) == (pb.QUEUE_STATE_WAITING, called_off)
    assert (heard[0].queued_at, heard[0].partner_id) == (before.queued_at, bob.player_id)
    assert not heard[0].HasField("strikes")
    told = await status(absent)
    assert (told.state, told.strikes.latest) == (pb.QUEUE_STATE_NOT_QUEUED, FATE_NEVER_CAME)

    await latecomer.find_match(FOUR, decline_bots=True)
    mine, *_ = await again
    assert occupants(mine.setup)[(mine.seat + 2) % 4] == bob.player_id


async def someone_who_leaves_the_queue_just_then_stays_out(hasty, guests_of):
    ann, absent = await guests_of(hasty, 2)
    seat, _ = await rated_match(ann, absent, rules=make_rules("deberc", 2))
    await wait_in_vain(ann, seat)
    await ann.matchmaking.LeaveQueue(pb.LeaveQueueRequest())
    await has_ended(hasty, seat)
    assert (await status(ann)).state == pb.QUEUE_STATE_NOT_QUEUED


async def a_browser_is_charged_only_for_a_match_that_it_heard_of(hasty, guests_of):
    told, cut_off = await guests_of(hasty, 2)
    for client in (told, cut_off):
        lobby = MatchmakingServiceStub(client.connection.plain_channel("lobby"))
        await lobby.JoinQueue(wish(TWO), metadata=(*bearer(client.login.access_token), VIA_WEB))
    seat = await told.wait_for_match()
    await status(told)
    await has_ended(hasty, seat)
    assert [(await status(client)).strikes.count for client in (told, cut_off)] == [1, 0]


async def test_a_second_leaving_earns_a_wait_that_cannot_be_dodged_or_doubled(system, guests):
    leaver, friend, *stayers = await guests(4)
    await befriend(leaver, friend)
    matches = []
    for stayer in stayers:
        # Each time, the stayer plays on, and the leaver queues again at once.
        mine, theirs = await rated_match(leaver, stayer)
        await leaver.play(mine).leave()
        matches.append(theirs)
    for request in (wish(TWO), wish(FOUR, friend)):
        with refused("MUST_WAIT") as caught:
            await leaver.matchmaking.JoinQueue(request)
        assert "you left a rated match" in str(caught.value) and "in 2 min" in str(caught.value)
    invited = await friend.matchmaking.JoinQueue(wish(FOUR, leaver))
    assert invited.status.wait_reason == pb.WAIT_REASON_PARTNER_MUST_WAIT
    await friend.matchmaking.LeaveQueue(pb.LeaveQueueRequest())
    strikes = (await status(leaver)).strikes
    assert (strikes.count, strikes.latest, strikes.next_wait.seconds) == (2, FATE_LEFT, 300)

    await abandon(stayers, matches)
    await has_ended(system, matches[-1])
    assert (await status(leaver)).strikes == strikes
    assert [(await status(stayer)).strikes.count for stayer in stayers] == [0, 0]

    aged = "UPDATE strikes SET at = at - interval '2 minutes' WHERE player_id = $1"
    await system.sql("lobby", aged, leaver.player_id)
    await leaver.matchmaking.JoinQueue(wish(TWO))
    await leaver.matchmaking.LeaveQueue(pb.LeaveQueueRequest())


async def test_a_rebuild_of_the_feed_charges_nobody_again(hasty, guests_of):
    clients = await guests_of(hasty, 2)
    played = await rated_match(*clients)
    await abandon(clients, played)
    await has_ended(hasty, played[0])
    query = "SELECT * FROM strikes ORDER BY 1, 2"
    before = await hasty.sql("lobby", query)
    assert (await status(clients[0])).strikes.count == 1
    await hasty.sql("lobby", "UPDATE feed_positions SET epoch = 0, sequence = 0")

    async def is_rebuilt():
        return await hasty.sql(
            "lobby", "SELECT FROM feed_positions WHERE name = 'results' AND sequence > 0"
        )

    await eventually(is_rebuilt)
    assert await hasty.sql("lobby", query) == before


async def test_nobody_is_charged_for_a_match_that_an_operator_stopped(system, guests):
    leaver, stayer = await guests(2)
    mine, _ = await rated_match(leaver, stayer)
    await leaver.play(mine).leave()
    queued = await leaver.matchmaking.JoinQueue(wish(TWO))
    await leaver.matchmaking.LeaveQueue(pb.LeaveQueueRequest())
    assert queued.status.strikes.count == 1

    admin = TableAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await admin.AbortMatch(AbortMatchRequest(match_id=mine.match_id))
    await has_ended(system, mine)
    assert not (await status(leaver)).HasField("strikes")


async def test_voiding_a_match_for_a_fault_of_the_server_lifts_its_strike(system, guests):
    clients = await guests(2)
    played = await rated_match(*clients)
    await abandon(clients, played)
    await has_ended(system, played[0])
    assert (await status(clients[0])).strikes.count == 1

    admin = TableAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    voiding = VoidMatchRequest(match_id=played[0].match_id, reason="VOID_REASON_SERVER_FAULT")
    await admin.VoidMatch(voiding)

    async def is_lifted():
        return not (await status(clients[0])).HasField("strikes")

    await eventually(is_lifted)


@pytest.mark.long
@pytest.mark.parametrize("fault", ["killed", "frozen", "no database"])
async def test_nobody_is_charged_for_not_coming_while_the_lobby_is_away(
    own_system, guests_of, fault
):
    lobby, table = own_system.add("lobby"), own_system.add("table", join_seconds=9)
    await asyncio.gather(lobby.start(), table.start())
    ann, bob = await guests_of(own_system, 2)
    await bob.matchmaking.JoinQueue(wish(TWO))
    seat = await ann.find_match(TWO, decline_bots=True)
    if fault == "no database":
        # The lobby's statements hang, and table's go on.
        held = "DO 'BEGIN LOCK replicas, tickets, matches; PERFORM pg_sleep(10); END'"
        await asyncio.gather(own_system.sql("lobby", held), wait_in_vain(ann, seat))
    else:
        await lobby.kill() if fault == "killed" else lobby.send_signal(signal.SIGSTOP)
        await wait_in_vain(ann, seat)
        await lobby.start() if fault == "killed" else lobby.send_signal(signal.SIGCONT)

    again = await asyncio.gather(*(c.wait_for_match(after=seat.match_id) for c in (ann, bob)))
    assert again[0].match_id == again[1].match_id
    assert not await own_system.sql("lobby", "SELECT FROM strikes")
