"""A player's data from every service, as one JSON document that is written while it is read."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import grpc
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from grpc import StatusCode

from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest, GetRatingHistoryRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, ListSharesRequest, MatchFilter
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.voice.v1.chat_pb2 import ExportChatRequest
from trickhall.api.voice.v1.chat_pb2_grpc import ChatServiceStub
from trickhall.wire.paging import pages
from trickhall.wire.refusal import Refusal, try_again

PAGE_SIZE = 100
PIECE = 65_536
INDENT = "  "


async def document(
    player_id: str, in_lobby: Message, channels: Mapping[str, grpc.aio.Channel]
) -> AsyncIterator[str]:
    """`channels` speak as the player. A service that has none is not run here, and gives null."""
    parts: dict[str, object] = {"lobby": in_lobby}
    for service, read in READERS.items():
        parts[service] = await read(channels[service], player_id) if service in channels else None
    pending = ""
    async for text in _json(parts, "\n"):
        pending += text
        while len(pending) >= PIECE:
            yield pending[:PIECE]
            pending = pending[PIECE:]
    yield pending + "\n"


async def _ranking(channel: grpc.aio.Channel, player_id: str) -> object:
    async def histories() -> AsyncIterator[object]:
        for rating in career.ratings:
            request = GetRatingHistoryRequest(player_id=player_id, ladder=rating.ladder)
            matches = _every("ranking", ranking.GetRatingHistory, request)
            yield {"ladder": rating.ladder, "matches": matches}

    ranking = RankingServiceStub(channel)
    career = (await _ask("ranking", ranking.GetCareer, GetCareerRequest())).career
    return {"career": career, "rating_histories": histories()}


async def _replay(channel: grpc.aio.Channel, player_id: str) -> object:
    replay = ReplayServiceStub(channel)
    request = ListMatchesRequest(filter=MatchFilter(player_id=player_id))
    return {
        "matches": _every("replay", replay.ListMatches, request),
        "shares": _every("replay", replay.ListShares, ListSharesRequest(), "shares"),
    }


async def _voice(channel: grpc.aio.Channel, _player_id: str) -> object:
    return await _ask("voice", ChatServiceStub(channel).ExportChat, ExportChatRequest())


READERS = {"ranking": _ranking, "replay": _replay, "voice": _voice}


async def _every(
    service: str,
    read_page: Callable[[Any], Awaitable[Any]],
    request: GetRatingHistoryRequest | ListMatchesRequest | ListSharesRequest,
    field: str = "matches",
) -> AsyncIterator[Message]:
    request.page_size = PAGE_SIZE
    async for page in pages(partial(_ask, service, read_page), request):
        for entry in getattr(page, field):
            yield entry


async def _ask(service: str, call: Callable[[Any], Awaitable[Any]], request: Message) -> Any:
    try:
        return await call(request)
    except Refusal as refusal:
        if refusal.reason and refusal.code is not StatusCode.UNAVAILABLE:
            raise
        raise try_again(f"the export needs {service}, which does not answer") from None


async def _json(value: object, new_line: str) -> AsyncIterator[str]:
    """As `json.dumps` would indent it, but an async iterator may stand for a list."""
    inner = new_line + INDENT
    if isinstance(value, dict):
        separator = "{"
        for key, member in value.items():
            yield f"{separator}{inner}{json.dumps(key)}: "
            async for text in _json(member, inner):
                yield text
            separator = ","
        yield new_line + "}"
    elif isinstance(value, AsyncIterator):
        separator = "["
        async for member in value:
            yield separator + inner
            async for text in _json(member, inner):
                yield text
            separator = ","
            # Live tables may share this process.
            await asyncio.sleep(0)
        yield "[]" if separator == "[" else new_line + "]"
    else:
        if isinstance(value, Message):
            value = MessageToDict(
                value, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
            )
        yield json.dumps(value, indent=INDENT, ensure_ascii=False).replace("\n", new_line)
