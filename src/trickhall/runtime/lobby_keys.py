"""Tells a service's verifier which of the lobby's keys are honoured.

The list is kept in the service's own schema, so a revocation outlasts a restart without the lobby.
"""

import asyncio
import math

import grpc

from trickhall.api.lobby.v1.internal_pb2 import ListKeysRequest, ListKeysResponse
from trickhall.api.lobby.v1.internal_pb2_grpc import LobbyInternalServiceStub
from trickhall.wire.refusal import Refusal

from .database import DATABASE_DOWN, Pool
from .tokens import Verifier
from .trouble import Trouble

POLL_SECONDS = 1.0


def honour(verifier: Verifier, listing: ListKeysResponse) -> None:
    verifier.honoured_until = {
        key.key_id: key.honoured_until.seconds if key.HasField("honoured_until") else math.inf
        for key in listing.keys
    }


async def recall_keys(verifier: Verifier, pool: Pool) -> None:
    stored = await pool.fetchval("SELECT listing FROM lobby_keys")
    honour(verifier, ListKeysResponse.FromString(stored))


async def follow_keys(verifier: Verifier, pool: Pool, lobby: grpc.aio.Channel) -> None:
    list_keys, stored = LobbyInternalServiceStub(lobby).ListKeys, None
    trouble = Trouble("cannot hear of new keys")
    while True:
        try:
            listing = await list_keys(ListKeysRequest(), timeout=5)
            honour(verifier, listing)
            if listing != stored:
                await pool.execute(
                    "UPDATE lobby_keys SET listing = $1 WHERE listing <> $1",
                    listing.SerializeToString(),
                    timeout=5,
                )
            stored = listing
            trouble.end()
        except (Refusal, *DATABASE_DOWN) as error:
            trouble.report(error)
        await asyncio.sleep(POLL_SECONDS)
