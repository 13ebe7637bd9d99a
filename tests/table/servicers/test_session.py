from types import SimpleNamespace

import pytest

from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.services.table.servicers.session import MAX_UNANSWERED, MAX_UNSENT_BYTES, Session
from trickhall.wire.refusal import Refusal


async def test_what_a_client_does_not_read_is_dropped_at_a_limit():
    closed = []

    async def attach(_, listener):
        listener.hear(b"snapshot")
        return SimpleNamespace(close=lambda cut_off: closed.append(True))

    session = Session(SimpleNamespace(attach=attach, stopping=False), Attach())
    sent = []

    async def stall(response):
        sent.append(response)
        for _ in range(3 * MAX_UNSENT_BYTES // 1000):
            session.hear(bytes(1000))
        assert closed == [True]

    with pytest.raises(Refusal) as caught:
        await session.run(stall)
    assert sent == [b"snapshot"]
    assert caught.value.reason == "TOO_SLOW"


def test_repeats_of_one_id_count_among_the_commands_that_wait():
    session = Session(SimpleNamespace(), Attach())
    for _ in range(MAX_UNANSWERED):
        session.command(Command(id="same"))
    session.hear(b"answer", answers="same")
    session.command(Command(id="same"))

    with pytest.raises(Refusal) as caught:
        session.command(Command(id="same"))

    assert caught.value.reason == "RATE_LIMITED"
