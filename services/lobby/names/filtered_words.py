"""Follows voice's word filter for names, and keeps a copy for when voice is away."""

import asyncio

import grpc

from trickhall.api.voice.v1.internal_pb2 import GetFilterRequest, GetFilterResponse
from trickhall.api.voice.v1.internal_pb2_grpc import VoiceInternalServiceStub
from trickhall.runtime.database import DATABASE_DOWN, Pool
from trickhall.runtime.lookalikes import WordFilter
from trickhall.runtime.trouble import Trouble
from trickhall.wire.refusal import Refusal

from .register import NameRegister

POLL_SECONDS = 1.0


class FilteredWords:
    def __init__(self, pool: Pool, names: NameRegister) -> None:
        self._pool = pool
        self._names = names
        self._digest = b""

    async def recall(self) -> None:
        stored = await self._pool.fetchval("SELECT listing FROM word_filter")
        await self._adopt(GetFilterResponse.FromString(stored))

    async def follow(self, voice: grpc.aio.Channel) -> None:
        get_filter = VoiceInternalServiceStub(voice).GetFilter
        trouble = Trouble("cannot hear of new filtered words")
        while True:
            try:
                listing = await get_filter(GetFilterRequest(digest=self._digest), timeout=5)
                if listing.digest != self._digest:
                    statement = "UPDATE word_filter SET listing = $1 WHERE listing <> $1"
                    await self._pool.execute(statement, listing.SerializeToString())
                    await self._adopt(listing)
                trouble.end()
            except (Refusal, *DATABASE_DOWN) as error:
                trouble.report(error)
            await asyncio.sleep(POLL_SECONDS)

    async def _adopt(self, listing: GetFilterResponse) -> None:
        self._names.word_filter = await asyncio.to_thread(WordFilter, listing.words)
        self._digest = listing.digest
