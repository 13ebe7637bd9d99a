"""gRPC's reflection service, under the same limits as our own."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Any, cast

from google.protobuf.message import Message
from grpc_reflection.v1alpha import reflection, reflection_pb2

from .rpc import Call, ReadRequest, check_values, parse_request, rpc

SERVICE: Any = reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]
IDLE_SECONDS = 600


class ReflectionServicer:
    def __init__(self, services: Iterable[str]) -> None:
        self._library = cast(Any, reflection).aio.ReflectionServicer([*services, SERVICE.full_name])

    @rpc(anonymous=True)
    async def server_reflection_info(self, read: ReadRequest, call: Call) -> AsyncIterator[Message]:
        async for answer in self._library.ServerReflectionInfo(_questions(read), None):
            yield answer


async def _questions(read: ReadRequest) -> AsyncIterator[Message]:
    while True:
        data = None
        with suppress(TimeoutError):
            async with asyncio.timeout(IDLE_SECONDS):
                data = await read()
        if data is None:
            return
        question = parse_request(reflection_pb2.ServerReflectionRequest, data)
        check_values(question)
        yield question
