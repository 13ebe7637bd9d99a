import pytest

from trickhall.api.table.v1.view_pb2 import View
from trickhall.cli.play.position import Position
from trickhall.cli.play.reading import NotUnderstood, as_typed, menu, read_move
from trickhall.rules import Phase, Rules, mask_of, parse_card, parse_move
from trickhall.wire.values import encode_card, encode_cards, encode_move, encode_rules


def offering(*legal, hand="7C 9D QS KS TH QH"):
    view = View(hand=encode_cards(mask_of(map(parse_card, hand.split()))))
    view.table.seat = 0
    view.table.setup.rules.CopyFrom(encode_rules(Rules("deberc")))
    view.deal.phase, view.deal.upcard = Phase.PLAY, encode_card(parse_card("AD"))
    view.turn.legal.extend(encode_move(parse_move(move)) for move in legal)
    return Position(view, {})


CARDS = offering("TH", "QH")
CALLS = offering("7C", "7C runs", "QS", "QS runs", "QS bella", "QS runs bella")
BIDS = offering("bid 0", "bid 2", "bid 3")
FIRST_ROUND = offering("pass", "take")
SECOND_ROUND = offering("pass", "trump C", "trump H", "trump S")
SEVEN = offering("swap", "keep")


@pytest.mark.parametrize(
    ("position", "move", "ways"),
    [
        (
            CARDS,
            "QH",
            ["qh", " Q H ", "Q♥", "q♥\ufe0f", "♡Q", "hq", "queen of hearts", "ＱＨ", "2"],
        ),
        (CARDS, "TH", ["10♥", "10h", "th", "h10", "play the ten of hearts.", "1"]),
        (BIDS, "bid 2", ["bid 2", "2", "BID2", "２"]),
        (BIDS, "bid 0", ["0"]),
        (FIRST_ROUND, "take", ["take", "y", "Yes", "1", "diamonds", "take ♦"]),
        (FIRST_ROUND, "pass", ["pass", "p", "no", "2"]),
        (SECOND_ROUND, "trump S", ["trump s", "spades", "♠", "S", "trumps spades", "3"]),
        (SEVEN, "swap", ["swap", "y", "1"]),
        (SEVEN, "keep", ["keep", "n", "2"]),
        (CALLS, "QS runs bella", ["qs", "2", "qs bella", "qs with runs and bella"]),
        (CALLS, "QS runs", ["qs no bella", "QS without bella"]),
        (CALLS, "QS bella", ["qs no runs", "2 no runs"]),
        (CALLS, "QS", ["qs quiet", "2 quiet", "qs no runs, no bella"]),
    ],
)
def test_a_move_is_read_however_it_is_typed(position, move, ways):
    assert {way: str(read_move(way, position)) for way in ways} == dict.fromkeys(ways, move)


@pytest.mark.parametrize("position", [CARDS, CALLS, BIDS, FIRST_ROUND, SECOND_ROUND, SEVEN])
def test_what_the_menu_offers_can_be_typed_back(position):
    assert [read_move(as_typed(move), position) for move in menu(position)] == menu(position)


def test_an_illegal_move_is_left_for_the_server_to_refuse():
    assert str(read_move("1", BIDS)) == "bid 1"
    assert str(read_move("as", CARDS)) == "AS"
    assert str(read_move("qh bella", CARDS)) == "QH bella"


def test_a_number_that_is_both_a_choice_and_a_rank_is_not_guessed_at():
    hand = "7C 8C 9C TC JC QC KC AC"
    with pytest.raises(NotUnderstood, match="7 could mean K♣ or 7♣"):
        read_move("7", offering(*hand.split(), hand=hand))


@pytest.mark.parametrize(
    "line", ["", "q", "h", "3", "0", "bid -1", "9" * 5000, "[red]", "\x1b[2J", "yes", "²²", "٣"]
)
def test_anything_else_is_not_understood(line):
    with pytest.raises(NotUnderstood):
        read_move(line, CARDS)
