import argparse
import asyncio
import json
import random
import secrets
from contextlib import aclosing

import pytest

from harness.system import ROOT, eventually
from harness.tables import play_randomly, until
from trickhall.api.game.v1 import game_pb2
from trickhall.api.lobby.v1.admin_pb2 import StageMatchRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.social_pb2 import SetBlockedRequest
from trickhall.api.ranking.v1 import ranking_pb2
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.client import Client, Refusal, card_text, move_from_text, move_text
from trickhall.errors import TrickhallError
from trickhall.rules import Game, Match, Rules
from trickhall.rules.records import record_of
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.cli import stage as command
from trickhall.wire.ids import new_id

RECORDS = ROOT / "examples" / "records"


@pytest.fixture
async def ann(system):
    async with Client(system.address) as client:
        client.name = (await client.sign_in_as_guest(f"Ann {secrets.token_hex(4)}")).profile.name
        yield client


@pytest.fixture
async def bob(system):
    async with Client(system.address) as client:
        await client.sign_in_as_guest()
        yield client


@pytest.fixture
def lobby(system):
    return LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)


@pytest.fixture
def request_for(tmp_path):
    """What the command would send, for an example's name or a record."""

    def request_for(record, *words):
        path = RECORDS / f"{record}.json" if isinstance(record, str) else tmp_path / "record.json"
        if not isinstance(record, str):
            path.write_text(json.dumps(record))
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        quick = ("--pace", "0", "--seven-window", "0.01")
        return command._request(parser.parse_args([str(path), *words, *quick]))

    return request_for


def example(name):
    return json.loads((RECORDS / f"{name}.json").read_text())


async def join(client):
    (assignment,) = await client.matches_in_progress()
    return client.play(assignment)


def legal(match):
    return [move_text(move) for move in match.view.turn.legal]


async def test_the_command_stages_the_barred_bid_and_the_player_is_notified(system, ann):
    async with aclosing(ann.notifications()) as news:
        await anext(news)
        done = await system.command(
            "admin", "stage", RECORDS / "barred-bid.json", ann.name.upper(), "--moves", "all"
        )
        assert done.returncode == 0, done.stderr
        while not (assignments := (await anext(news)).matches.assignments):
            pass

    assert [each.match_id for each in assignments] == done.stdout.split()
    async with ann.play(assignments[0]) as match:
        await anext(match)
        assert (match.view.deal.barred_bid, legal(match)) == (1, ["bid 0"])
        with pytest.raises(Refusal) as refused:
            await match.act(move_from_text("bid 1"))
        assert refused.value.reason == "BID_FORBIDDEN"


async def test_the_bella_example_offers_the_seven_and_then_runs_and_bella(lobby, request_for, ann):
    await lobby.StageMatch(request_for("bella", ann.player_id, "--moves", "1"))

    async with await join(ann) as match:
        await anext(match)
        assert sorted(legal(match)) == ["keep", "swap"]
        await match.act(move_from_text("swap"))
        await until(match, lambda view: view.deal.phase == game_pb2.PHASE_PLAY)
        await match.act(move_from_text("KH runs bella"))
        await until(match, lambda view: view.deal.HasField("bella"))
        assert match.view.deal.bella == 0


async def test_the_hanging_bide_example_hangs_whatever_is_played(lobby, request_for, ann):
    await lobby.StageMatch(request_for("hanging-bide", ann.player_id, "--moves", "all"))

    async with await join(ann) as match:
        await anext(match)
        (only_move,) = match.view.turn.legal
        await match.act(only_move)
        await until(match, lambda view: view.sheet)
        (line,) = match.view.sheet
        assert (line.outcome, line.declarer) == (game_pb2.OUTCOME_HANGING, 0)
        assert line.pot == line.seats[0].points > 0


async def test_a_staged_match_earns_nothing_and_does_not_verify(system, lobby, request_for, ann):
    record = example("bella") | {"rules": {"target": 0}}
    staged = await lobby.StageMatch(request_for(record, ann.player_id, "--moves", "all"))
    match_id = staged.setup.match_id
    async with await join(ann) as match:
        await play_randomly(match, random.Random(0))

    asked = ranking_pb2.GetMatchReportRequest(match_id=match_id)
    report = (await ann.ranking.GetMatchReport(asked)).report
    career = (await ann.ranking.GetCareer(ranking_pb2.GetCareerRequest())).career
    assert (report.unrated, report.experience_gained) == (ranking_pb2.UNRATED_STAGED, 0)
    assert (career.level.experience, list(career.ratings)) == (0, [])
    assert not any(achievement.HasField("earned_at") for achievement in career.achievements)
    verified = await system.command("replay", "verify", match_id, token=system.token(Role.OPERATOR))
    assert verified.returncode == 1
    assert "an operator chose its first deal; the rest is right" in verified.stdout


async def test_an_exported_match_can_be_staged_again(system, lobby, request_for, ann, tmp_path):
    record = example("hanging-bide") | {"rules": {"target": 0}}
    request = request_for(record, ann.player_id, "--moves", "all")
    await lobby.StageMatch(request)
    async with await join(ann) as match:
        await play_randomly(match, random.Random(0))
    await ann.replay.GetMatch(GetMatchRequest(match_id=match.match_id))

    out, token = tmp_path / "export.jsonl", system.token(Role.OPERATOR)
    await system.command("replay", "export", "--player", ann.player_id, "--out", out, token=token)
    moves = str(len(request.staged_moves))
    assert request_for(json.loads(out.read_text()), ann.player_id, "--moves", moves) == request


@pytest.mark.parametrize("seats", [2, 3, 4])
async def test_bare_deals_without_draws_or_bottom_are_completed(
    lobby, request_for, ann, bob, seats
):
    rules = Rules(Game.DEBERC, seats)
    played = Match(rules, bytes(32), dealer=0)
    for _ in range(4 * seats):
        played.play("pass")
    record = record_of(rules, played.events)
    for deal in record["deals"]:
        deal.pop("draws", None)
        deal.pop("bottom", None)
    del record["deals"][1]["moves"]
    words = (ann.player_id, bob.player_id, "--seats", f"{2 % seats},1", "--moves", "all")
    await lobby.StageMatch(request_for(record, *words))

    async with await join(ann) as anns, await join(bob) as bobs:
        await asyncio.gather(anext(anns), anext(bobs))
        assert [line.outcome for line in anns.view.sheet] == [game_pb2.OUTCOME_VOID]
        assert set(map(card_text, bobs.view.hand.cards)) == set(record["deals"][1]["hands"][1])
        await anns.act(move_from_text("take"))
        await until(bobs, lambda view: len(view.hand.cards) == (8 if seats == 4 else 9))
        assert bool(bobs.view.deal.bottom) == (seats < 4)


async def test_a_retry_gives_the_same_match(lobby, request_for, ann):
    request = request_for("bella", ann.player_id)
    request.request_id = secrets.token_hex(8)

    assert await lobby.StageMatch(request) == await lobby.StageMatch(request)
    assert len(await ann.matches_in_progress()) == 1


async def test_a_match_that_lobby_left_unstarted_still_gets_its_cards(
    system, lobby, request_for, ann
):
    setup = (await lobby.StageMatch(request_for("barred-bid", ann.player_id, "--moves", "3"))).setup
    first_id, setup.match_id = setup.match_id, str(new_id())
    await system.sql(
        "lobby",
        "UPDATE matches SET id = $2, setup = $3, started = false, retry_at = now() WHERE id = $1",
        *(first_id, setup.match_id, setup.SerializeToString()),
    )

    (assignment,) = await eventually(ann.matches_in_progress)
    async with ann.play(assignment) as match:
        await anext(match)
        assert (assignment.match_id, match.view.deal.barred_bid) == (setup.match_id, 1)


async def test_what_cannot_be_staged_starts_nothing(lobby, request_for, ann, bob):
    def with_moves(record, *moves):
        request = request_for(record, ann.player_id, "--moves", "all")
        request.staged_moves.extend(map(move_from_text, moves))
        return request

    rules = Rules(Game.DEBERC, 2, target=0)
    finished = Match(rules, bytes(32), dealer=0)
    while finished.legal:
        finished.play(max(finished.legal))
    await bob.social.SetBlocked(SetBlockedRequest(player_id=ann.player_id, blocked=True))

    for request, complaint in [
        (with_moves("barred-bid", "bid 1"), r"staged_moves\[3\], bid 1, is illegal"),
        (with_moves("barred-bid", "bid 0", "7C", "TD", "KS", "AH", "bid 0"), "beyond the staged"),
        (with_moves(record_of(rules, finished.events)), "end the match"),
        (request_for("bella", ann.player_id, str(new_id())), ": there is no such player"),
        (request_for("bella", ann.player_id, ann.player_id), "nobody twice"),
        (request_for("bella", ann.player_id, bob.player_id), "has blocked another"),
        (
            StageMatchRequest(rules={"game": "GAME_DEBERC"}, player_ids=[ann.player_id] * 4),
            "one deal",
        ),
    ]:
        with pytest.raises(Refusal, match=complaint):
            await lobby.StageMatch(request)
    assert await ann.matches_in_progress() == []


@pytest.mark.parametrize(
    ("record", "words", "complaint"),
    [
        ("bella", "Ann --moves 3", "has only 2"),
        ("bella", "Ann --seats 4", "has 4 seats"),
        ("bella", "Ann Bob --seats 1,1", "a different seat"),
        ([example("bella")] * 2, "Ann", "one record, not several"),
        (example("bella") | {"deals": []}, "Ann", "needs 1 to 100 deals"),
        (
            example("barred-bid")
            | {"deals": [example("barred-bid")["deals"][0] | {"moves": ["bid 0", "bid 2"]}]},
            "Ann --moves all",
            r"deal 1, move 2 .*bid 2 is illegal",
        ),
    ],
)
def test_the_command_names_what_is_wrong(request_for, record, words, complaint):
    with pytest.raises(TrickhallError, match=complaint):
        request_for(record, *words.split())
