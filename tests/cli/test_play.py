"""`trickhall play` as a script or a screen reader meets it."""

import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from trickhall.api.ai.v1.advice_pb2 import Estimate
from trickhall.api.ranking.v1.ranking_pb2 import MatchReport
from trickhall.cli.load.groups import together
from trickhall.cli.main import main
from trickhall.cli.play.hints import describe_hint
from trickhall.cli.play.ranked import describe_report
from trickhall.rules import parse_move
from trickhall.wire.values import encode_move


def someone():
    return "--as", f"p{uuid.uuid4().hex[:12]}"


def last_hand(game):
    return re.findall("Your hand: .*", game.transcript)[-1]


@pytest.mark.parametrize("table", ["--game Trick-Call", "--game deberc --seats 3 --level easy"])
async def test_a_whole_solo_match(system, launch, table):
    game = await launch(system, "play", *table.split(), "--pace", 0, *someone())
    await game.play_to_the_end()
    totals = re.findall(r"Total((?: +-?\d+)+)", game.transcript)[-1].split()
    changes = [re.findall(r" ([+-]\d+)", line) for line in game.lines if line.startswith("Scores:")]
    assert [int(total) for total in totals] == [
        sum(map(int, side)) for side in zip(*changes, strict=True)
    ]
    sums = re.findall(r"^  [^:]+: (.*) = ([+-]\d+), total", game.transcript, re.MULTILINE)
    # A deberc ends the match with a deal that has nothing to add up.
    played_out = changes[:-1] if "Deberc!" in game.transcript else changes
    assert len(sums) == sum(map(len, played_out))
    for terms, change in sums:
        amounts = re.findall(r"(?:^|[+-] )-?\d+", terms)
        assert sum(int(amount.replace(" ", "")) for amount in amounts) == int(change)
    assert "Match over." in game.transcript
    assert "\x1b" not in game.transcript


async def test_a_refusal_is_explained_and_the_question_asked_again(system):
    typed = "\ufeffbid 5\r\nnonsense\r\n\r\nqh\r\nhelp\r\nabandon\r\n"
    played = await system.command("play", "--pace", 0, *someone(), stdin=typed)
    assert (played.returncode, played.stderr) == (0, "")
    assert "A bid runs from 0 to the hand size." in played.stdout
    assert "“nonsense” is not a move." in played.stdout
    assert "That kind of move cannot be made now." in played.stdout
    assert "show the score sheet" in played.stdout
    assert played.stdout.count("Your turn. Bid how many tricks?") == 4
    assert "The match was abandoned." in played.stdout


async def test_a_hint_names_a_move_that_can_be_typed(system, launch):
    table = ("--game", "deberc", "--target", 0, "--pace", 0)
    # Nobody can choose a solo match's cards, and a rare deal has no move better than another.
    for _deal in range(3):
        game = await launch(system, "play", *table, *someone())
        while (await game.expect("Your turn|Match over"))[0] == "Your turn":
            game.type("hint")
            game.type((await game.expect(r"Hint: (.*?)\."))[1])
        assert "is not a move" not in game.transcript
        assert "You may:" not in game.transcript
        if " points better than " in game.transcript:
            break
    assert " points better than " in game.transcript


def test_a_hint_says_which_calls_to_keep_back():
    losses = {"QH runs": 0, "QH runs bella": 4, "7H": 5, "7H runs": 6.25}
    estimates = [Estimate(move=encode_move(parse_move(m)), loss=loss) for m, loss in losses.items()]
    offered = [parse_move("7H runs"), parse_move("QH runs bella")]
    assert describe_hint(estimates, offered) == (
        "Hint: Q♥ no bella. It is about 6.2 points better than 7♥."
    )


async def test_a_match_survives_quitting_and_kill_9(own_system, launch):
    server = await own_system.start()
    # It needs three turns, and a deberc could end a match after one.
    table = ("--game", "trick_call", "--deals", "down", "--most-cards", 3, "--pace", 0)
    first = await launch(own_system, "play", *table, "--spectators")
    await first.expect("Your turn")
    first.process.send_signal(signal.SIGINT)
    assert await first.finish() == 0
    assert "The match is put aside" in first.transcript

    second = await launch(own_system, "play")
    question = await second.expect("Your turn.*")
    assert "Resuming your match." in second.transcript
    assert "To watch: " in second.transcript, "the question comes last"
    assert last_hand(second) == last_hand(first)

    await server.kill()
    await second.expect("Reconnecting")
    second.answer(question[0])
    await server.start()
    await second.expect("Your turn")
    second.process.kill()

    third = await launch(own_system, "play")
    question = await third.expect("Your turn.*")
    assert last_hand(third) == last_hand(second)
    third.answer(question[0])
    await third.play_to_the_end()
    assert "Match over." in third.transcript


async def test_friends_meet_by_code_and_a_spectator_sees_no_hand(system, launch):
    ann, bob = someone(), someone()
    table = "--open --game trick_call --seats 3 --pace 0 --clock 120 --spectators"
    host = await launch(system, "play", *table.split(), *ann)
    code = (await host.expect(r"Table code: (\w+)"))[1]
    guest = await launch(system, "play", "--join", code[:3].lower(), code[3:], *bob)
    await host.expect(bob[1])
    guest.type("start")
    await guest.expect("[Oo]nly the host|not the host")
    guest.type("")
    host.type("start")
    match_id = (await host.expect(r"--watch (\S+)"))[1]
    watcher = await launch(system, "play", "--watch", match_id, *someone())
    await watcher.expect("Trick Call: ")

    await together([host.play_to_the_end(), guest.play_to_the_end()])
    assert await watcher.finish() == 0
    assert f"{bob[1]} played" in host.transcript and f"{ann[1]} played" in guest.transcript
    assert "Match over." in watcher.transcript and "Your hand" not in watcher.transcript


async def test_nobody_is_asked_to_be_ready_while_the_match_starts(own_system, launch):
    lobby = own_system.add("lobby")
    own_system.add("table")  # It never runs, so the match stays about to start.
    await lobby.start()
    host = await launch(own_system, "play", "--open")
    await host.expect("Type start")
    host.type("start")
    assert (await host.expect("Seats: .*bot.*"))[0].endswith("bot. The match is starting.")
    assert "ready" not in host.transcript


async def test_a_ranked_match_ends_with_the_rating(system, launch):
    table = ("--ranked", "--no-bots", "--seats", 2, "--target", 0)
    games = [await launch(system, "play", *table, *someone()) for _ in range(2)]
    await together(game.play_to_the_end() for game in games)
    for game in games:
        assert re.search(
            r"Rating: 1500 → \d+ \([+-]\d+\)\.\nA rank needs .*\nExperience: \+\d+", game.transcript
        )


def test_a_report_tells_all_that_was_earned():
    report = MatchReport(
        rating={"before": 1500, "after": 1488},
        experience_gained=40,
        level={"number": 2},
        level_gained=True,
        achievements=[{"title": "Bella", "description": "Call bella."}],
    )
    assert [line.plain for line in describe_report(report)] == [
        "Rating: 1500 → 1488 (-12).",
        "Experience: +40. You reached level 2!",
        "Achievement: Bella. Call bella.",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--game chess", "the games are trick_call and deberc"),
        ("--game trick_call --target 1001", "--target is a rule of Deberc"),
        ("--ranked --pace 0", "--pace does not go with --ranked"),
        ("--ranked --no-hook", "--no-hook does not go with --ranked"),
        ("--no-hook --ski_penalty=0", "--ski-penalty is a rule of Deberc, not of Trick Call"),
        ("--game deberc --preset oh-hell", "Deberc's presets are Usual, "),
        ("--deals sideways", "needs up, down, up_down or down_up, not 'sideways'"),
        ("--deals hands", "needs up, down"),
        ("--most-cards -3", "needs 2, 3,"),
        ("--pace nan", "needs a number from 0 to 10"),
    ],
)
def test_bad_options_are_refused_by_name(words, cause, capsys):
    with pytest.raises(SystemExit) as exit:
        sys.exit(main(["play", *words.split()]))
    assert exit.value.code and cause in capsys.readouterr().err


def test_the_example_player_plays_a_match(system):
    example = Path(__file__).parents[2] / "examples" / "player.py"
    command = [sys.executable, example, system.address]
    *moves, result = subprocess.check_output(command, text=True, timeout=120).splitlines()
    is_won_by_a_deberc_at_once = result.endswith("[0, 0, 0, 0]")
    assert len([parse_move(move) for move in moves]) >= (1 if is_won_by_a_deberc_at_once else 8)
    assert re.fullmatch(r"Place [12], totals \[-?\d+(, -?\d+){3}\]", result)


async def test_a_solo_match_under_unusual_rules(system, launch):
    rules = "--preset oh-hell --most_cards 2 --no-hook --seats 2"
    game = await launch(system, "play", *rules.split(), "--pace", 0, *someone())
    await game.expect(
        "House rules: up to 2 cards, hands shrink then grow, rotating trump, bids may"
    )
    game.type("rules")
    await game.play_to_the_end()
    assert "Scoring: classic scoring. (Usually: a miss costs 2 a trick.)" in game.transcript
    assert re.findall(r"^Deal (\d of \d)", game.transcript, re.M) == ["1 of 3", "2 of 3", "3 of 3"]
    assert list(dict.fromkeys(re.findall(r"Trump: (\W)", game.transcript))) == ["♠", "♦", "♣"]
    assert re.findall(r"Bid how many tricks\? (.*)", game.transcript)[-2:] == ["0, 1", "0, 1, 2"]
    assert re.findall(r"^ *(. \d) ", game.transcript, re.M)[-3:] == ["♠ 1", "♦ 2", "♣ 3"]


async def test_a_guest_is_told_the_house_rules_before_the_start(system, launch):
    rules = "--target single --upcard-to Declarer --no-seven-swap --ski-penalty 100"
    host = await launch(system, "play", "--open", *rules.split(), "--pace", 0, *someone())
    code = (await host.expect(r"Table code: (\w+)"))[1]
    guest = await launch(system, "play", "--join", code, *(bob := someone()))
    await guest.expect("one deal, no swap of the seven, upcard to the declarer, a ski costs 100")
    await host.expect("Waiting for the others to be ready")
    guest.type("ready")
    await host.expect("Type start")
    host.type("start")
    await guest.expect("Your turn")
    guest.type("take")
    await together([host.play_to_the_end(), guest.play_to_the_end()])
    assert "You got the upcard." in guest.transcript
    assert f"{bob[1]} got the upcard." in host.transcript
    assert "Swap your" not in host.transcript + guest.transcript


async def test_a_rated_table_refuses_a_rule_by_name(system, launch):
    game = await launch(system, "play", "--ranked", "--target", 301, *someone())
    assert await game.finish() == 1 and "is not played with “to 301”" in game.transcript
