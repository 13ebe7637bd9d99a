from types import SimpleNamespace

import pytest

from trickhall.api.table.v1.relay_pb2 import RelayBatch
from trickhall.services.table.cluster import relay_channel


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(relay_channel, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def new_channel():
    return relay_channel.Channel("peer", 1, at_owner=True, on_output=lambda _: None)


def test_a_missing_batch_is_noticed(clock):
    channel = new_channel()

    assert [channel.accepts(RelayBatch(number=number)) for number in (1, 2, 4)] == [
        True,
        True,
        False,
    ]


def test_a_peer_that_wakes_is_not_taken_to_have_caught_up_at_once(clock):
    channel, caught_up = new_channel(), []

    for number, clock.now in enumerate((100.25, 101.75, 101.76, 102.25), 1):
        channel.accepts(RelayBatch(number=number))
        caught_up.append(channel.caught_up_at)

    assert caught_up == [100.25, 100.25, 100.25, 102.25]
