"""Matches on given cards, and what a seal keeps from whom."""

import random

import pytest

from harness.tables import internal, read_log, start_table, until
from trickhall.api.ai.v1.advice_pb2 import HintRequest, ReviewRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.api.replay.v1 import replay_pb2 as archive
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.admin_pb2 import InspectMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.api.table.v1.internal_pb2 import GetSummaryRequest, OpenSealRequest, Repeat
from trickhall.games.cards import HEARTS, SUIT_MASKS
from trickhall.rules import Game, Rules
from trickhall.rules.shuffle import Shuffle, shuffled_deal
from trickhall.runtime.tokens import Role
from trickhall.services.replay.cli.sources import read_file
from trickhall.services.replay.formats.output import FORMATS, open_output
from trickhall.services.replay.formats.records import record_for
from trickhall.services.replay.verification import first_difference
from trickhall.wire.events import encode_shuffle
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal

SHORT = Rules(Game.TRICK_CALL, 4, most_cards=3)
SHUFFLES = [Shuffle(bytes([1] * 32), (3, 2, 1, 0)), Shuffle(bytes([2] * 32), (1, 0, 3, 2))]
RETRY = pb.Contest(kind=pb.CONTEST_KIND_RETRY)


async def reason_of(call):
    with pytest.raises(Refusal) as refused:
        await call
    return refused.value.reason


async def exported(replay, table):
    wanted = archive.MatchFilter(player_id=table.people[0].id)
    answers = replay.ExportMatches(archive.ExportMatchesRequest(filter=wanted))
    return [match async for answer in answers for match in answer.matches]


def read_back(match, folder):
    for name in FORMATS:
        with open_output(folder / name, name, {}, overwrite=True) as output:
            output.write([match], "")
        (found,) = read_file(str(folder / name))
        yield found.record


def test_a_disguise_swaps_only_suits_that_are_alike():
    chance = random.Random(1)
    for _ in range(50):
        seed, suits = chance.randbytes(32), tuple(chance.sample(range(4), 4))
        plain, disguised = (
            shuffled_deal(seed, Rules(Game.TRICK_CALL, 4), 7, 0, order)
            for order in ((0, 1, 2, 3), suits)
        )
        for one, other in zip(plain.hands, disguised.hands, strict=True):
            assert one & SUIT_MASKS[HEARTS] == other & SUIT_MASKS[HEARTS]
            assert sorted(one.to_bytes(4)) == sorted(other.to_bytes(4))
        assert (plain == disguised) == ([s for s in suits if s != HEARTS] == [0, 1, 3])


async def test_a_sealed_match_shows_no_card_until_it_is_opened(system, tmp_path):
    seal = f"test/{new_id()}"
    contest = pb.Contest(kind=pb.CONTEST_KIND_DAILY, id="a-day", round=2, deal=9, seal=seal)
    given = {"mode": pb.MODE_CONTEST, "shuffles": list(map(encode_shuffle, SHUFFLES))}
    table = await start_table(system, SHORT, 1, contest=contest, **given)
    advice = AdviceServiceStub(table.people[0].connection.channel)
    assert await reason_of(advice.Hint(HintRequest(match_id=table.id))) == "NOT_SOLO"
    (view,) = await table.play_out()
    assert view.result.places
    assert not view.result.seed
    (again,) = await table.play_out()
    assert again.totals == view.totals

    analyst, operator = (system.connect(system.token(r)) for r in (Role.ANALYST, Role.OPERATOR))
    for connection in (analyst, operator, table.people[0].connection):
        replay = ReplayServiceStub(connection.channel)
        for call in (
            replay.GetMatch(archive.GetMatchRequest(match_id=table.id, with_log=True)),
            replay.GetReplay(archive.GetReplayRequest(match_id=table.id)),
            replay.GetState(archive.GetStateRequest(match_id=table.id)),
        ):
            assert await reason_of(call) == "MATCH_SEALED"
        (match,) = await exported(replay, table)
        assert (match.sealed, match.totals, len(match.summary.sheet)) == (True, view.totals, 0)
        kinds = [e.WhichOneof("kind") for commit in match.log.commits for e in commit.events]
        assert kinds == ["match_opened", "match_ended"]
        assert not match.log.commits[0].sealed_log
    review = AdviceServiceStub(analyst.channel).Review(ReviewRequest(match_id=table.id))
    assert await reason_of(review) == "MATCH_SEALED"
    repeat = Repeat(match_id=table.id)
    assert await reason_of(start_table(system, SHORT, 1, contest=RETRY, repeat=repeat)) == (
        "MATCH_SEALED"
    )
    moderator = system.connect(system.token(Role.MODERATOR))
    watching = ReplayServiceStub(moderator.channel).GetReplay
    assert await reason_of(watching(archive.GetReplayRequest(match_id=table.id))) == "MATCH_SEALED"
    for staff in (operator, moderator):
        inspect = TableAdminServiceStub(staff.channel).InspectMatch
        assert "CARD_" not in str(await inspect(InspectMatchRequest(match_id=table.id)))
    (entry,) = [e for e in await read_log(system) if e.ended.setup.match_id == table.id]
    assert "CARD_" not in str(entry)
    assert SHUFFLES[0].seed.hex() not in str(entry)
    for record in read_back(match, tmp_path):
        assert (record["sealed"], record["unreadable"]) == (True, False)
        assert record["totals"] == list(view.totals)
        assert "sealed" in first_difference(record)

    await internal(system).OpenSeal(OpenSealRequest(seal=seal))
    (match,) = await exported(replay, table)
    assert (match.sealed, len(match.summary.sheet)) == (False, 3)
    for record in read_back(match, tmp_path):
        marks = [record[f"contest{key}"] for key in ("", "_id", "_round", "_deal")]
        assert marks == ["daily", "a-day", 2, 9]
        assert record["shuffles"] == list(map(str, SHUFFLES))
        assert first_difference(record, commitment=view.table.seed_commitment) is None
    record["shuffles"].reverse()
    assert "shuffles are not" in first_difference(record)
    steps = (await replay.GetReplay(archive.GetReplayRequest(match_id=table.id))).steps
    assert steps[-1].update.view.result.seed == record["seed"]


@pytest.mark.parametrize(
    ("rules", "given"),
    [
        (SHORT, {}),
        # Cards with no deberc in them, which would end the match before the place.
        (
            Rules(Game.DEBERC, 2, 0),
            {"contest": RETRY, "shuffles": [*map(encode_shuffle, SHUFFLES)]},
        ),
    ],
    ids=["trick_call", "deberc"],
)
async def test_an_ended_match_is_repeated_up_to_a_place(system, rules, given):
    first = await start_table(system, rules, 1, **given)
    repeat = Repeat(match_id=first.id)
    summary = internal(system).GetSummary(GetSummaryRequest(match_id=first.id))
    assert await reason_of(summary) == "MATCH_IN_PROGRESS"
    refused = start_table(system, rules, 1, contest=RETRY, repeat=repeat)
    assert await reason_of(refused) == "MATCH_IN_PROGRESS"
    await first.play_out()
    replay = ReplayServiceStub(system.connect(system.token(Role.ANALYST)).channel)
    original = record_for(*await exported(replay, first))

    repeat.deal, repeat.move = len(original["deals"]) - 1, 6
    second = await start_table(system, rules, 1, contest=RETRY, repeat=repeat)
    async with second.stream(0) as match:
        await until(match, lambda view: view.deal.number == repeat.deal)
    await second.play_out(seed=1)
    repeated = record_for(*await exported(replay, second))
    assert first_difference(repeated) is None
    for record in (original, repeated):
        del record["deals"][-1]["moves"][6:]
    assert repeated["deals"] == original["deals"]
    repeat.move = 99
    refused = start_table(system, rules, 1, contest=RETRY, repeat=repeat)
    assert await reason_of(refused) == "BAD_REQUEST"
