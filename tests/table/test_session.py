from types import SimpleNamespace

import pytest

from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.services.table.session import MAX_UNSENT_BYTES, Session
from trickhall.wire.refusal import Refusal


async def test_what_a_client_does_not_read_is_dropped_at_a_limit():
    closed = []

    async def attach(_, listener):
        listener.hear(b"snapshot")
        return SimpleNamespace(close=lambda cut_off: closed.append(True))

    session = Session(SimpleNamespace(attach=attach, stopping=False), Attach())
    responses = session.responses()
    assert await anext(responses) == b"snapshot"

    for _ in range(3 * MAX_UNSENT_BYTES // 1000):
        session.hear(bytes(1000))

    assert closed == [True]
    with pytest.raises(Refusal) as caught:
        await anext(responses)
    assert caught.value.reason == "TOO_SLOW"
