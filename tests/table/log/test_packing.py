import zlib
from pathlib import Path

import pytest

from trickhall.api.events.v1.events_pb2 import MatchLog
from trickhall.wire.events import timestamp
from trickhall.wire.packing import pack_log, unpack_log


@pytest.mark.parametrize("name", ["trick_call-1", "deberc-1"])
def test_packing_loses_nothing(name):
    log = unpack_log((Path(__file__).parent / "golden" / f"{name}.log").read_bytes())
    assert unpack_log(pack_log(log)) == log
    assert len(pack_log(log)) < 0.8 * len(zlib.compress(log.SerializeToString()))


def test_the_layout_on_disk_is_fixed_and_survives_a_clock_set_back():
    log = MatchLog()
    log.commits.add(version=1, at=timestamp(2500), events=[{"passed": {"seat": 1}}])
    log.commits.add(version=2, at=timestamp(2499), actor="ACTOR_PERSON", command_digest=7)
    stored = bytes.fromhex("0a062a0422020801 0a021801 1203882701 1a080000000007000000")
    assert zlib.decompress(pack_log(log)) == stored
    assert unpack_log(zlib.compress(stored)) == log
