import asyncio
import json
import random
from itertools import pairwise

import pytest

from harness.system import eventually
from harness.tables import (
    Person,
    new_guest,
    ordinary_deal,
    play_randomly,
    start_table,
    stored_commits,
    until,
)
from tests.bots.support import QUICK_LEVELS
from tests.table.wire_level import dealt
from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.game.v1 import cards_pb2, match_pb2
from trickhall.bots import Level, choose
from trickhall.bots.review import choices_in, judge
from trickhall.client import Client
from trickhall.matches.state import states_of
from trickhall.rules import Game, Match, Rules, parse_card, parse_move, seat_to_move, seat_view
from trickhall.rules.records import record_of
from trickhall.runtime.tokens import Role
from trickhall.services.table.bot_seats import _request_for
from trickhall.wire.advice import decode_decision
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_move, encode_card, encode_move, encode_rules

ONE_DEAL = Rules(Game.DEBERC, 3, target=0)
PAIR = Rules(Game.TRICK_CALL, 2)
SOLO = match_pb2.MODE_SOLO


def advice(person):
    return AdviceServiceStub(person.connection.channel)


async def reason(call):
    with pytest.raises(Refusal) as refused:
        await call
    return refused.value.reason


def typed_record(rules, record):
    def number(name):
        return encode_card(name and parse_card(name))

    def sets(hands):
        return [cards_pb2.CardSet(cards=map(number, hand)) for hand in hands]

    deals = [
        pb.RecordedDeal(
            hands=sets(deal["hands"]),
            draws=sets(deal.get("draws", ())),
            upcard=number(deal.get("upcard")),
            bottom=number(deal.get("bottom")),
            moves=[encode_move(parse_move(move)) for move in deal["moves"]],
        )
        for deal in record["deals"]
    ]
    return pb.Record(rules=encode_rules(rules), dealer=record["dealer"], deals=deals)


def easy_match(rules):
    match = Match(rules, b"review")
    while match.turn is not None:
        match.play(choose(match.view(match.turn), Level.EASY, 0))
    return match


@pytest.mark.parametrize("level", QUICK_LEVELS)
async def test_a_live_bot_plays_as_its_level_and_a_player_can_follow_hints(system, level):
    person, bot = await new_guest(system), match_pb2.BotLevel.Value(f"BOT_LEVEL_{level.name}")
    deals = [ordinary_deal(ONE_DEAL)]
    table = await start_table(system, ONE_DEAL, [person], mode=SOLO, bot=bot, deals=deals)
    request = pb.HintRequest(match_id=table.id)
    async with table.stream(0) as match:
        async for _ in match:
            if match.view.turn.legal:
                hint = await advice(person).Hint(request)
                assert hint.turn_id == match.view.turn.id
                assert len(hint.moves) == len(match.view.turn.legal)
                await match.act(hint.moves[0].move)
    assert await reason(advice(person).Hint(request)) == "MATCH_OVER"

    states = list(states_of(await stored_commits(system, table.id)))
    made = bots_moves(states)
    assert len(made) > 15
    assert all(move == choose(view, level, 0) for view, move in made)


def bots_moves(states):
    return [
        (
            seat_view(before.game, seat_to_move(before.game)),
            after.last.events[0].move(before.game.dealt),
        )
        for before, after in pairwise(states)
        if after.last.actor == match_pb2.ACTOR_BOT
    ]


async def test_a_master_is_played_reviewed_followed_on_the_profile_and_tried_again(system):
    rules, settings = Rules(Game.TRICK_CALL, 3, most_cards=3), {"bot_pace": {}}
    async with Client(system.address) as ann, Client(system.address) as bob:
        await asyncio.gather(ann.sign_in_as_guest(), bob.sign_in_as_guest())
        # Her first bid matters, so she has an accuracy whatever is dealt later.
        table = await start_table(
            system,
            rules,
            [Person(ann.player_id, None, system.connect(system.token(Role.PLAYER, ann.player_id)))],
            mode=SOLO,
            bot=match_pb2.BOT_LEVEL_MASTER,
            deals=[dealt("AH", "JC", "JD")],
        )
        assert await reason(ann.retry(table.id, 0, 0)) == "MATCH_IN_PROGRESS"
        await table.play_out()
        states = list(states_of(await stored_commits(system, table.id)))
        assert len(bots_moves(states)) == 18
        # Release 0.1's ai would play a level that it does not know as normal.
        asked = _request_for(states[0], 1)
        assert (asked.level, asked.search_for.ToMilliseconds()) == (match_pb2.BOT_LEVEL_EXPERT, 300)

        async def progress():
            return (await ann.advice.GetProgress(pb.GetProgressRequest())).games

        (before,) = await eventually(progress)
        assert (list(before.unreviewed_match_ids), len(before.matches)) == ([table.id], 0)

        request = pb.WatchReviewRequest(match_id=table.id)
        *news, last = [each async for each in ann.advice.WatchReview(request) if each.total]
        streamed = [decision for each in news for decision in each.decisions]
        assert streamed[0].seat == 0
        assert all(decision in last.review.decisions for decision in streamed)
        assert [each.done for each in news] == sorted(each.done for each in news)
        assert last.done == last.total == len(last.review.decisions)
        assert [each async for each in ann.advice.WatchReview(request) if each.total] == [last]

        async def reviewed():
            return [game for game in await progress() if game.matches]

        (after,) = await eventually(reviewed)
        assert [each.accuracy for each in after.matches] == [last.review.seats[0].accuracy]
        assert (after.kinds, after.unreviewed_match_ids) == (last.review.seats[0].kinds, [])

        moment = [each for each in last.review.decisions if each.seat == 0][-1]
        assert await reason(bob.retry(table.id, 0, 0)) == "MATCH_NOT_FOUND"
        assert await reason(ann.retry(table.id, 9, 0)) == "BAD_REQUEST"
        again = await ann.retry(table.id, moment.deal, moment.position, settings)
        assert again.setup.contest.kind == match_pb2.CONTEST_KIND_RETRY
        async with ann.play(again) as match:
            await until(match, lambda view: view.turn.legal)
            assert (match.view.deal.number, match.view.hand) == (moment.deal, moment.hand)

            async def is_searched():
                """A hint is rough for as long as the search gets no CPU."""
                hint = await ann.advice.Hint(pb.HintRequest(match_id=again.match_id))
                assert moment.played.move in [each.move for each in hint.moves]
                return not hint.rough

            await eventually(is_searched)


async def test_hints_are_for_the_callers_own_turn_in_a_solo_match(system):
    rules, stranger = Rules(Game.TRICK_CALL), await new_guest(system)
    for spectators in (False, True):
        solo = await start_table(
            system, rules, [await new_guest(system)], mode=SOLO, spectators=spectators, bot_pace=10
        )
        request = pb.HintRequest(match_id=solo.id)
        assert await reason(advice(stranger).Hint(request)) == "NOT_SEATED"

    person = solo.people[0]
    ticket = system.connect(system.token(Role.SEAT, person.id, match_id=solo.id))
    hint = await AdviceServiceStub(ticket.channel).Hint(request)
    assert hint.turn_id == (await advice(person).Hint(request)).turn_id
    async with solo.stream(0) as match:
        await until(match, lambda view: view.turn.legal)
        await match.act(hint.moves[0].move)
    assert await reason(advice(person).Hint(request)) == "NOT_YOUR_TURN"

    private = await start_table(system, rules, [person, stranger])
    for match_id, expected in [
        (private.id, "NOT_SOLO"),
        (new_id(), "MATCH_NOT_FOUND"),
        ("x", "BAD_REQUEST"),
    ]:
        assert await reason(advice(person).Hint(pb.HintRequest(match_id=str(match_id)))) == expected
    anonymous = AdviceServiceStub(system.connect().channel)
    assert await reason(anonymous.Hint(request)) == "TOKEN_MISSING"


async def test_many_hints_at_once_leave_the_players_own_stream_alone(system):
    person = await new_guest(system)
    solo = await start_table(system, Rules(Game.TRICK_CALL), [person], mode=SOLO)
    async with solo.stream(0) as match:
        await until(match, lambda view: view.turn.legal)
        request = pb.HintRequest(match_id=solo.id)
        hints = await asyncio.gather(*(advice(person).Hint(request) for _ in range(40)))
        await match.act(hints[0].moves[0].move)
        await until(match, lambda view: view.turn.id > hints[0].turn_id)


async def test_there_is_no_advice_in_any_form_while_one_could_play_against_people(system):
    async with Client(system.address) as ann, Client(system.address) as bob:
        await asyncio.gather(ann.sign_in_as_guest(), bob.sign_in_as_guest())
        ended = await ann.play_solo(encode_rules(ONE_DEAL))
        await ann.play(ended).leave()
        solo = await ann.play_solo(encode_rules(PAIR), settings={"bot_pace": {}})
        async with ann.play(solo) as match:
            await until(match, lambda view: view.turn.legal)
        hint = pb.HintRequest(match_id=solo.match_id)
        record = typed_record(ONE_DEAL, record_of(ONE_DEAL, easy_match(ONE_DEAL).events))
        by_ticket = AdviceServiceStub(system.connect(solo.ticket).channel)
        asks = [
            lambda: ann.advice.Hint(hint),
            lambda: by_ticket.Hint(hint),
            lambda: ann.advice.Review(pb.ReviewRequest(record=record)),
            lambda: ann.advice.Review(pb.ReviewRequest(match_id=ended.match_id)),
        ]
        room = await ann.open_room(encode_rules(PAIR))
        await bob.join_room(room.code)
        timed = await ann.start_room(room.room_id)
        assert [await reason(ask()) for ask in asks] == ["IN_TIMED_MATCH"] * 4

        # She could step out, ask, and come back.
        await ann.play(timed).leave()
        assert [await reason(ask()) for ask in asks] == ["IN_TIMED_MATCH"] * 4

        await bob.play(await bob.wait_for_start(room.room_id)).leave()
        for ask in asks:
            await ask()


async def test_a_match_is_reviewed_once_it_has_ended_for_those_who_may_see_it(system):
    people, deals = [await new_guest(system)], [ordinary_deal(ONE_DEAL)]
    table = await start_table(system, ONE_DEAL, people, mode=SOLO, deals=deals)
    request, own = pb.ReviewRequest(match_id=table.id), advice(table.people[0])
    assert await reason(own.Review(request)) == "MATCH_NOT_FOUND"
    await table.play_out()
    answer = await own.Review(request)
    assert [seat.decisions for seat in answer.seats] == [
        sum(decision.seat == seat for decision in answer.decisions) for seat in range(3)
    ]
    assert await reason(advice(await new_guest(system)).Review(request)) == "MATCH_PRIVATE"

    done = await system.command("review", "--json", table.id)
    assert done.returncode == 0, done.stderr
    assert [made["best"] for made in json.loads(done.stdout)["decisions"]] == [
        str(decode_move(decision.best.move)) for decision in answer.decisions
    ]
    assert len(answer.decisions) > 5


@pytest.mark.parametrize(
    "rules", [Rules(Game.TRICK_CALL, 2, most_cards=4), ONE_DEAL], ids=["trick_call", "deberc"]
)
async def test_a_record_is_reviewed_as_it_is_offline(system, rules):
    match = easy_match(rules)
    request = pb.ReviewRequest(record=typed_record(rules, record_of(rules, match.events)))
    answer = await advice(await new_guest(system)).Review(request)
    assert list(map(decode_decision, answer.decisions)) == list(
        map(judge, choices_in(rules, match.events)[0])
    )


async def test_a_bad_record_is_refused_with_its_place(system):
    stub = advice(await new_guest(system))
    good = typed_record(ONE_DEAL, record_of(ONE_DEAL, easy_match(ONE_DEAL).events))
    for spoil, expected, words in [
        (
            lambda r: r.deals[0].moves[0].CopyFrom(encode_move(parse_move("bid 1"))),
            "BAD_RECORD",
            "deal 1, move 1",
        ),
        (lambda r: r.deals[0].hands[0].cards.append(0), "BAD_RECORD", "deal 1"),
        (lambda r: r.deals[0].ClearField("upcard"), "BAD_RECORD", "upcard"),
        (lambda r: setattr(r.rules, "seats", 9), "BAD_RECORD", "not 9"),
        (lambda r: r.ClearField("rules"), "BAD_REQUEST", "game"),
        (lambda r: r.deals[0].moves.extend([r.deals[0].moves[0]] * 2000), "BAD_REQUEST", "2,000"),
    ]:
        request = pb.ReviewRequest(record=good)
        spoil(request.record)
        with pytest.raises(Refusal, match=words) as refused:
            await stub.Review(request)
        assert refused.value.reason == expected
    assert await reason(stub.Review(pb.ReviewRequest())) == "BAD_REQUEST"


async def test_with_ai_killed_the_match_goes_on(own_system):
    ai = own_system.add("ai")
    await asyncio.gather(own_system.add("table").start(), ai.start())
    table = await start_table(own_system, PAIR, 1, mode=SOLO)
    async with table.stream(0) as match:
        await until(match, lambda view: view.turn.legal)
        await match.act(match.view.turn.legal[0])
        await until(match, lambda view: len(view.deal.bids) == 2 and view.turn.legal)
        # Nor is there advice when no lobby can say where else its player sits.
        impatient = own_system.connect(table.people[0].token, patience=0)
        hint = AdviceServiceStub(impatient.channel).Hint(pb.HintRequest(match_id=table.id))
        assert await reason(hint) == "TRY_AGAIN"
        await ai.kill()
        await match.act(match.view.turn.legal[0])
        await play_randomly(match, random.Random(0))
        assert match.view.result.ending == match_pb2.ENDING_FINISHED
    actors = [commit.actor for commit in await stored_commits(own_system, table.id)]
    by_bots = [a for a in actors if a in (match_pb2.ACTOR_BOT, match_pb2.ACTOR_FALLBACK)]
    assert by_bots[0] == match_pb2.ACTOR_BOT
    assert set(by_bots[1:]) == {match_pb2.ACTOR_FALLBACK}
