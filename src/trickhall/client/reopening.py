"""Keeps a server's stream open through broken connections and expired tokens."""

import math
from collections.abc import AsyncGenerator, Callable
from copy import copy
from typing import Any

import grpc

from trickhall.wire.refusal import Refusal, try_again

from .connection import Attempts, Connection


async def reopening(
    connection: Connection,
    open_stream: Callable[[tuple[tuple[str, str], ...]], Any],
    *,
    for_ever: bool = False,
) -> AsyncGenerator[Any, None]:
    """Yields messages until the server refuses for good, or stays away past our patience.

    `open_stream` gets the call's metadata, and uses a stub on one of the plain channels. With
    `for_ever`, a stream that has once been open waits out any outage. Heartbeats are left out.
    """
    attempts = Attempts(connection)
    while True:
        stream = open_stream(await attempts.begin())
        latest: dict[object, object] = {}
        try:
            while (message := await stream.read()) is not grpc.aio.EOF:
                attempts.succeeded()
                if for_ever:
                    attempts.patience = math.inf
                # A heartbeat is empty, or repeats the last message of its kind.
                kind = tuple(field.number for field, _ in message.ListFields())
                if kind and latest.get(kind) != message:
                    latest[kind] = copy(message)
                    yield message
            refusal = try_again("the server ended the stream")
        except grpc.aio.AioRpcError as error:
            refusal = Refusal.from_rpc_error(error)
        finally:
            stream.cancel()
        await attempts.failed(refusal)
