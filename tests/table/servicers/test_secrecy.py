import asyncio
import random
import re
from contextlib import suppress

import grpc
import pytest

from harness.secrecy import cards_named_in, leaks
from harness.tables import new_person, start_table, stored_commits, until
from tests.table.wire_level import RawStream, act, dealt
from trickhall.api.game.v1 import cards_pb2, game_pb2, match_pb2
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.client.match_stream import MatchStream
from trickhall.rules import Game, Rules
from trickhall.wire.refusal import Refusal


async def misbehave(person, table, seat, chance):
    """Plays or watches to the end, with reconnects and bad moves. Returns all bytes received."""
    received, version = [], 0
    while True:
        after = chance.choice([0, version, max(0, version - 3), chance.randint(0, version)])
        watch = seat is None
        async with RawStream(person, table.id, after, watch=watch, received=received) as stream:
            for _ in range(version - after + 25):
                try:
                    response = await stream.read()
                except grpc.aio.AioRpcError as error:
                    # A write that crosses the end of the match fails the call on this side.
                    assert error.code() is grpc.StatusCode.INTERNAL
                    assert not Refusal.from_rpc_error(error).reason
                    break
                view = response.update.view
                if view.HasField("result"):
                    return received
                version = max(version, response.update.version)
                if not watch and response.HasField("update") and chance.random() < 0.3:
                    guess = game_pb2.Move(kind=game_pb2.MOVE_KIND_CARD, card=chance.randint(1, 32))
                    await send_quietly(stream, view.turn.id, guess, f"guess {version}")
                if view.turn.legal:
                    await send_quietly(stream, view.turn.id, chance.choice(view.turn.legal), "move")


async def send_quietly(stream, *command):
    # If the match has ended, the next read shows it.
    with suppress(asyncio.InvalidStateError, grpc.aio.AioRpcError):
        await stream.send(*command)


@pytest.mark.parametrize(
    "rules",
    [Rules(Game.TRICK_CALL), Rules(Game.DEBERC, 3, target=0), Rules(Game.DEBERC, 4)],
    ids=["trick_call", "deberc-3", "deberc-4"],
)
async def test_no_byte_received_holds_an_unseen_card_or_the_seed(system, rules):
    table = await start_table(system, rules, spectators=True)
    viewers = [*enumerate(table.people), (None, new_person(system))]

    recordings = await asyncio.gather(
        *(misbehave(person, table, seat, random.Random(seat)) for seat, person in viewers)
    )

    commits = await stored_commits(system, table.id)
    for (seat, _), received in zip(viewers, recordings, strict=True):
        responses = [pb.PlayResponse.FromString(data) for data in received]
        for data, response in zip(received, responses, strict=True):
            response.DiscardUnknownFields()
            assert response.ByteSize() == len(data), "bytes outside the contract"
            assert not re.search(r"\b[789TJQKA][CDHS]\b|[0-9a-f]{64}", response.refusal.message)
        updates = [response.update for response in responses if response.HasField("update")]
        assert list(leaks(updates, commits, seat)) == []
        assert any(cards_named_in(update) for update in updates)
    log = system.processes[0].log
    assert commits[0].events[0].match_opened.seed not in log
    assert all(person.token not in log for person in table.people)


async def test_the_search_for_leaks_finds_a_planted_one(system):
    table = await start_table(system, Rules(Game.TRICK_CALL, 2), deals=[dealt("AH", "JC")])
    async with table.stream(0) as match:
        snapshot = await anext(match)

    found = list(leaks([snapshot], await stored_commits(system, table.id), seat=1))

    assert found == ["seat 1 was sent ['CARD_AH'] at version 1"]


def deal_with_seven(*, held, seats=2):
    """Hearts are turned up. Seat 1 has their seven, or else it lies in the stock."""
    hands = "AH KH 8C 9C AS KD", f"{'7H' if held else '7D'} 8D 9S TS JC QC", "8H 9H 9D JD 8S QS"
    draws = "7C TD JS", "QD KS AC", "TC KC AD"
    return dealt(*hands[:seats], upcard="TH", draws=draws[:seats], bottom="7S")


async def seven_window(system, *, held, answer=None, seconds=0.3):
    """What seat 0 and a spectator get from `take` until play begins, and seat 1's last view."""
    table = await start_table(
        system,
        Rules(Game.DEBERC, 3),
        spectators=True,
        seven_window=seconds,
        deals=[deal_with_seven(held=held, seats=3)],
    )
    watcher = new_person(system)
    async with (
        table.stream(1) as holder,
        RawStream(table.people[1], table.id) as answering,
        RawStream(table.people[0], table.id) as other,
    ):
        await asyncio.gather(other.read(), answering.read(), anext(holder))
        await other.send(1, "take")
        await until(holder, lambda view: view.deal.phase == game_pb2.PHASE_SEVEN)
        assert bool(holder.view.turn.legal) == held
        if answer:
            await answering.send(2, answer)
            # A `keep` is not confirmed yet, but it has arrived once what follows it is refused.
            await answering.send(0, answer, "stale")
            await answering.read_until(lambda response: response.HasField("refusal"))
        # The window's time begins only now, as seat 2 comes.
        async with (
            RawStream(table.people[2], table.id),
            RawStream(watcher, table.id, after_version=1, watch=True) as spectator,
        ):
            for stream in (other, spectator):
                await stream.read_until(lambda response: response.update.version == 3)
        seen = [
            pb.PlayResponse.FromString(data) for data in other.received[1:] + spectator.received
        ]
        for response in seen:
            response.update.view.turn.ClearField("deadline_in_ms")
        # Restarting the clock restates the turn.
        seen = [response for response in seen if response.update.events]
        await until(holder, lambda view: view.deal.phase == game_pb2.PHASE_PLAY)
    return seen, holder.view, await stored_commits(system, table.id)


async def test_keeping_the_seven_looks_the_same_as_nobody_holding_it(system):
    (kept, _, commits), (unheld, _, _) = await asyncio.gather(
        seven_window(system, held=True, answer="keep"), seven_window(system, held=False)
    )

    assert kept == unheld
    assert len(kept) == 4
    assert commits[2].events[0].HasField("seven_kept")
    assert commits[2].at.ToMilliseconds() - commits[1].at.ToMilliseconds() >= 290


async def test_a_swap_closes_the_window_early(system):
    _, view, commits = await seven_window(system, held=True, answer="swap", seconds=30)

    assert cards_pb2.CARD_TH in view.hand.cards
    assert commits[2].actor == match_pb2.ACTOR_PERSON


async def test_no_answer_to_the_seven_means_swap(system):
    _, view, commits = await seven_window(system, held=True)

    assert cards_pb2.CARD_TH in view.hand.cards
    assert commits[2].actor == match_pb2.ACTOR_TIMEOUT


@pytest.mark.parametrize("held", [True, False])
async def test_answering_for_the_seven_out_of_turn_tells_nothing(system, held):
    deals = [deal_with_seven(held=held)]
    table = await start_table(system, Rules(Game.DEBERC, 2), seven_window=30, deals=deals)
    await act(table, 0, 1, "take")

    with pytest.raises(Refusal) as caught:
        await act(table, 0, 2, "swap")

    assert caught.value.reason == "NOT_YOUR_TURN"


async def test_alone_with_bots_the_seven_waits_for_its_holder(system):
    deal = deal_with_seven(held=True)
    mine = deal._replace(hands=deal.hands[::-1])
    table = await start_table(system, Rules(Game.DEBERC, 2), people=1, deals=[mine])
    await act(table, 0, 1, "take")

    async with table.stream(0) as match:
        await anext(match)

    assert not match.view.turn.HasField("deadline_in_ms")
    assert await act(table, 0, 2, "keep") == 3


async def test_spectators_need_a_table_that_allows_them_and_cannot_play(system):
    closed = await start_table(system, Rules(Game.DEBERC, 2))
    opened = await start_table(system, Rules(Game.DEBERC, 2), spectators=True)
    stranger = new_person(system)

    for table, watch, reason in [
        (closed, True, "SPECTATORS_NOT_ALLOWED"),
        (opened, False, "NOT_SEATED"),
    ]:
        with pytest.raises(Refusal) as caught:
            async with MatchStream(stranger.connection, table.id, watch=watch) as match:
                await anext(match)
        assert caught.value.reason == reason
