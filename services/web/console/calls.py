"""Takes the console's calls to the services, with a token that the page never holds."""

from collections.abc import Mapping

from google.protobuf.descriptor import MethodDescriptor

from trickhall.api.lobby.v1 import moderation_pb2, play_pb2, profile_pb2
from trickhall.api.operations.v1 import admin_pb2 as operations_pb2
from trickhall.api.ranking.v1 import admin_pb2 as ranking_admin_pb2
from trickhall.api.ranking.v1 import ranking_pb2
from trickhall.api.replay.v1 import replay_pb2
from trickhall.api.table.v1 import admin_pb2 as table_pb2
from trickhall.api.voice.v1 import admin_pb2 as voice_pb2
from trickhall.client.connection import Connection
from trickhall.runtime.http.methods import Method, method_at
from trickhall.wire.refusal import Refusal, bad_request, try_again

#: What a moderator may call, and three calls that are open to all. Not even an operator's console
#: can make another.
METHODS: list[MethodDescriptor] = [
    method
    for contract, names in (
        (moderation_pb2, None),
        (operations_pb2, {"GetStatus"}),
        (table_pb2, {"GetStatus", "ListOpenMatches", "InspectMatch"}),
        (voice_pb2, {"ListReports", "ListChatBans"}),
        (ranking_admin_pb2, {"InspectVoiding"}),
        (ranking_pb2, {"GetCareer"}),
        (replay_pb2, {"ListMatches", "GetMatch", "GetReplay"}),
        (profile_pb2, {"GetProfiles", "GetAvatars"}),
        (play_pb2, {"ListGames"}),
    )
    for service in contract.DESCRIPTOR.services_by_name.values()
    for method in service.methods
    if names is None or method.name in names
]


class Calls:
    """`connections` has one for each service."""

    def __init__(self, connections: Mapping[str, Connection]) -> None:
        self._connections = connections
        self._methods = {method.path: method for method in map(Method, METHODS)}

    async def make(self, path: str, request_json: bytes) -> bytes:
        method = method_at(self._methods, path)
        request, service = method.request_from_json(request_json), method.service
        if service == "operations":
            service = operations_pb2.GetStatusRequest.FromString(request).service
        if service not in self._connections:
            raise bad_request(f"there is no service {service!r}")
        try:
            response = await self._connections[service].unary_unary(path)(request)
        except Refusal as refusal:
            raise refusal if refusal.reason else try_again(f"{service} does not answer") from None
        return await method.response_as_json(response)
