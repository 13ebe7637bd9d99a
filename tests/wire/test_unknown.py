import pytest

from trickhall.api.game.v1.game_pb2 import GAME_DEBERC, Rules
from trickhall.api.game.v1.match_pb2 import MODE_SOLO, MatchSetup, Occupant
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_rules, checked_settings, checked_setup

FIELD_127 = b"\xf8\x07\x01"


@pytest.mark.parametrize(
    ("part_of", "check", "named"),
    [
        (lambda setup: setup.rules, lambda setup: checked_rules(setup.rules), "rules"),
        (lambda setup: setup.settings, lambda setup: checked_settings(setup.settings), "settings"),
        (lambda setup: setup, checked_setup, "setup"),
        (lambda setup: setup.seats[1], checked_setup, "setup.seats"),
    ],
)
def test_an_unknown_term_of_a_match_is_refused(part_of, check, named):
    setup = MatchSetup(
        match_id=str(new_id()),
        rules=Rules(game=GAME_DEBERC, seats=2),
        mode=MODE_SOLO,
        seats=[Occupant(player_id=str(new_id())), Occupant(bot=1)],
    )
    check(setup)
    part_of(setup).MergeFromString(FIELD_127)
    with pytest.raises(Refusal, match=f"{named}: field 127 is not known") as raised:
        check(setup)
    assert raised.value.reason == "BAD_REQUEST"
