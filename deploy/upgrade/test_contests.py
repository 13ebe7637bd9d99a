"""The last release starts, plays and counts no contest's match, and sees no sealed card."""

from harness.past_matches import past_match
from trickhall.api.game.v1 import match_pb2
from trickhall.rules import Rules
from trickhall.wire.events import format_for
from trickhall.wire.sealing import sealed
from trickhall.wire.setup import NO_RULES

from .test_house_rules import old_verdicts


def test_a_contests_match_is_set_aside_sealed_or_not():
    entries = [past_match(Rules("deberc", 2, 0), mode=match_pb2.MODE_CONTEST) for _ in range(2)]
    for entry, seal in zip(entries, ("", "a/seal"), strict=True):
        opened = entry.log.commits[0].events[0].match_opened
        for setup in (opened.setup, entry.ended.setup):
            setup.contest.kind, setup.contest.seal = match_pb2.CONTEST_KIND_DAILY, seal
        opened.format = format_for(opened.setup)
    entries[1].log.CopyFrom(sealed(entries[1].log, bytes(32)))
    assert "CARD_" not in str(entries[1])

    for found in old_verdicts(entries):
        assert found.pop("refusal").startswith(NO_RULES)
        assert found == {"quarantined": True, "unreadable": True, "counted": False}
