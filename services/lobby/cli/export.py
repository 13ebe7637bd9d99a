"""Gathers a player's data from each service that holds some."""

from collections.abc import Awaitable, Callable
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from grpc import StatusCode

from trickhall.api.lobby.v1.account_pb2 import ExportAccountRequest
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest, GetRatingHistoryRequest
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, MatchFilter
from trickhall.api.voice.v1.chat_pb2 import ExportChatRequest
from trickhall.client import Client, Refusal

PAGE_SIZE = 100


async def gather(client: Client) -> dict[str, object]:
    """All or nothing: only a service that the server does not run at all is left out."""
    export: dict[str, object] = {}
    readers = {"lobby": _lobby, "ranking": _ranking, "replay": _replay, "voice": _voice}
    for service, read in readers.items():
        try:
            export[service] = await read(client)
        except Refusal as refusal:
            if refusal.code is not StatusCode.UNIMPLEMENTED:
                raise
    return export


async def _lobby(client: Client) -> object:
    return _plain(await client.accounts.ExportAccount(ExportAccountRequest()))


async def _ranking(client: Client) -> object:
    career = (await client.ranking.GetCareer(GetCareerRequest(player_id=client.player_id))).career
    histories = []
    for rating in career.ratings:
        request = GetRatingHistoryRequest(player_id=client.player_id, ladder=rating.ladder)
        matches = await _all_matches(client.ranking.GetRatingHistory, request)
        histories.append({"ladder": _plain(rating.ladder), "matches": matches})
    return {"career": _plain(career), "rating_histories": histories}


async def _replay(client: Client) -> object:
    request = ListMatchesRequest(filter=MatchFilter(player_id=client.player_id))
    return {"matches": await _all_matches(client.replay.ListMatches, request)}


async def _voice(client: Client) -> object:
    return _plain(await client.chats.ExportChat(ExportChatRequest()))


async def _all_matches(
    read_page: Callable[[Any], Awaitable[Any]],
    request: GetRatingHistoryRequest | ListMatchesRequest,
) -> list[object]:
    request.page_size = PAGE_SIZE
    matches: list[object] = []
    while True:
        page = await read_page(request)
        matches += map(_plain, page.matches)
        if not page.next_page_token:
            return matches
        request.page_token = page.next_page_token


def _plain(message: Message) -> object:
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
