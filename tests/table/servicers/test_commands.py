import asyncio

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc import StatusCode
from grpc_status import rpc_status

from harness.tables import Person, new_person, start_table, stored_commits
from tests.table.wire_level import RawStream, act, command, dealt, stub
from trickhall.api.game.v1.game_pb2 import MOVE_KIND_CARD, MOVE_KIND_TRUMP, Move
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.client.connection import bearer
from trickhall.rules import Game, Rules
from trickhall.runtime.secrets import PLAYER_KEY, ensure_secrets
from trickhall.runtime.tokens import Role, Signer
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal


@pytest.fixture
async def table(system):
    """Seat 0 holds the ace of hearts, and is to bid at turn 1."""
    return await start_table(system, Rules(Game.TRICK_CALL, 2), deals=[dealt("AH", "JC")])


async def refusal_of(call):
    with pytest.raises(Refusal) as caught:
        await call
    return caught.value.code, caught.value.reason


BAD_MOVES = [
    (1, command(1, "bid 0"), StatusCode.FAILED_PRECONDITION, "NOT_YOUR_TURN"),
    (0, command(1, "bid 2"), StatusCode.FAILED_PRECONDITION, "BID_OUT_OF_RANGE"),
    (0, command(1, "AH"), StatusCode.FAILED_PRECONDITION, "WRONG_PHASE"),
    (0, command(1, "take"), StatusCode.FAILED_PRECONDITION, "WRONG_PHASE"),
    (0, command(0, "bid 0"), StatusCode.ABORTED, "STALE_TURN"),
    (0, command(9, "bid 0"), StatusCode.ABORTED, "STALE_TURN"),
    (0, command(1, Move()), StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
    (0, command(1, Move(kind=99)), StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
    (0, command(1, Move(kind=MOVE_KIND_CARD, card=33)), StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
    (0, command(1, Move(kind=MOVE_KIND_TRUMP)), StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
    (0, command(1, "bid 0", ""), StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
    (0, command(1, "bid 0", "x" * 65), StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
]


async def test_act_refuses_bad_moves_and_changes_nothing(system, table):
    for seat, bad, code, reason in BAD_MOVES:
        call = stub(table.people[seat]).Act(pb.ActRequest(match_id=table.id, command=bad))
        assert await refusal_of(call) == (code, reason), bad

    assert len(await stored_commits(system, table.id)) == 1


async def test_no_refusal_ends_a_play_stream(table):
    first, second = (RawStream(person, table.id) for person in table.people)
    async with first, second:
        for seat, bad, code, reason in BAD_MOVES:
            stream = (first, second)[seat]
            await stream.send(bad.turn_id, bad.move, bad.id)
            refusal = (await stream.answer()).refusal
            assert (refusal.code, refusal.reason) == (code.value[0], reason), bad
            assert refusal.command_id == bad.id[:64]
        for junk in (b"\xff\xff\xff", b"", pb.PlayRequest(join=pb.Join()).SerializeToString()):
            await first.call.write(junk)
            assert (await first.answer()).refusal.reason == "BAD_REQUEST"

        await first.send(1, "bid 1", "good")
        answer = await first.answer()

    assert answer.confirmation == pb.Confirmation(command_id="good", version=2)
    assert answer.update.events[0].bid_made.bid == 1


async def test_a_refusal_carries_standard_rich_details(table):
    person = table.people[1]
    plain = TableServiceStub(person.connection.plain_channel("table"))
    request = pb.ActRequest(match_id=table.id, command=command(1, "bid 0"))
    call = plain.Act(request, metadata=bearer(person.token))

    with pytest.raises(grpc.aio.AioRpcError):
        await call

    info = ErrorInfo()
    assert (await rpc_status.aio.from_call(call)).details[0].Unpack(info)
    assert (info.domain, info.reason) == ("trickhall", "NOT_YOUR_TURN")


async def test_only_the_seats_own_credentials_move_it(system, table, tmp_path):
    me = table.people[0].id
    ensure_secrets(tmp_path)
    strangers_key = Signer.from_file(tmp_path / PLAYER_KEY)
    real_key = Signer.from_file(system.data.secrets / PLAYER_KEY)
    forger = Signer(strangers_key.key)
    forger.key_id = real_key.key_id
    unauthenticated, denied = StatusCode.UNAUTHENTICATED, StatusCode.PERMISSION_DENIED
    cases = [
        (None, unauthenticated, "TOKEN_MISSING"),
        ("not.a.token", unauthenticated, "TOKEN_INVALID"),
        (strangers_key.sign(Role.PLAYER, me, 60), unauthenticated, "TOKEN_INVALID"),
        (forger.sign(Role.PLAYER, me, 60), unauthenticated, "TOKEN_INVALID"),
        (real_key.sign(Role.OPERATOR, me, 60), unauthenticated, "TOKEN_INVALID"),
        (system.token(Role.PLAYER, me, lifetime=-1), unauthenticated, "TOKEN_EXPIRED"),
        (system.token(Role.OPERATOR, me), denied, "ROLE_NOT_ALLOWED"),
        (system.token(Role.PLAYER), denied, "NOT_SEATED"),
        (system.token(Role.SEAT, me, match_id=new_id()), denied, "NOT_SEATED"),
    ]
    request = pb.ActRequest(match_id=table.id, command=command(1, "bid 0"))

    for token, code, reason in cases:
        caller = Person(me, token, system.connect(token))
        assert await refusal_of(stub(caller).Act(request)) == (code, reason), reason

    ticket = system.token(Role.SEAT, me, match_id=table.id)
    answer = await stub(Person(me, ticket, system.connect(ticket))).Act(request)
    assert answer.confirmation.version == 2


async def test_an_unknown_or_malformed_match_id_is_named(system):
    caller = stub(new_person(system))

    missing = await refusal_of(caller.Leave(pb.LeaveRequest(match_id=str(new_id()))))
    malformed = await refusal_of(caller.Leave(pb.LeaveRequest(match_id="a.*.>")))

    assert missing == (StatusCode.NOT_FOUND, "MATCH_NOT_FOUND")
    assert malformed == (StatusCode.INVALID_ARGUMENT, "BAD_REQUEST")


async def test_an_oversized_message_is_refused(system, table):
    code, _ = await refusal_of(act(table, 0, 1, "bid 0", "x" * 100_000))

    assert code is StatusCode.RESOURCE_EXHAUSTED
    assert len(await stored_commits(system, table.id)) == 1


async def test_a_move_whose_answer_was_lost_is_confirmed_again_and_made_once(system, table):
    async with RawStream(table.people[1], table.id) as other:
        async with RawStream(table.people[0], table.id) as lost:
            await lost.send(1, "bid 1", "mine")
            await other.read_until(lambda response: response.update.version == 2)
        await act(table, 1, 2, "bid 1")

    async with RawStream(table.people[0], table.id, after_version=1) as again:
        await again.send(1, "bid 1", "mine")
        assert (await again.answer()).confirmation.version == 2
    assert await act(table, 0, 1, "bid 1", "mine") == 2
    assert len(await stored_commits(system, table.id)) == 3


async def test_simultaneous_retries_make_one_move(system, table):
    versions = await asyncio.gather(*(act(table, 0, 1, "bid 1", "same") for _ in range(20)))

    assert versions == [2] * 20
    assert len(await stored_commits(system, table.id)) == 2


async def test_a_retry_is_told_apart_from_other_late_commands(table):
    await act(table, 0, 1, "bid 1", "mine")

    assert (await refusal_of(act(table, 0, 1, "bid 0", "mine")))[1] == "COMMAND_ID_REUSED"
    assert (await refusal_of(act(table, 0, 1, "bid 1", "other")))[1] == "STALE_TURN"
    assert (await refusal_of(act(table, 1, 1, "bid 1", "mine")))[1] == "STALE_TURN"


async def test_a_retry_gets_its_first_answer_after_the_match_has_ended(table):
    await act(table, 0, 1, "bid 1", "mine")
    await table.play_out()

    assert await act(table, 0, 1, "bid 1", "mine") == 2
    assert (await refusal_of(act(table, 0, 1, "bid 1", "other")))[1] == "MATCH_OVER"


async def test_a_flood_of_commands_is_slowed_and_the_seat_still_plays(table):
    async with RawStream(table.people[0], table.id) as stream:
        for _ in range(5000):
            await stream.send(1, "bid 7")
            if (refusal := (await stream.answer()).refusal).reason == "RATE_LIMITED":
                break

    assert refusal.reason == "RATE_LIMITED"
    assert refusal.retry_after_ms > 0
    assert await act(table, 0, 1, "bid 1") == 2


async def test_a_turn_that_only_the_log_knows_of_is_not_called_stale(system, table):
    """As when another replica has played on while this one was paused."""
    twin = await start_table(system, Rules(Game.TRICK_CALL, 2), deals=[dealt("AH", "JC")])
    await act(twin, 0, 1, "bid 1")
    (_, bid) = await stored_commits(system, twin.id)
    query = "INSERT INTO commits VALUES ($1, 2, $2)"
    await system.sql("table", query, table.id, bid.SerializeToString())

    assert await act(table, 1, 2, "bid 1") == 3
