"""Services know players by id, and people know them by name."""

from collections.abc import Iterable

from trickhall.api.lobby.v1.profile_pb2 import FindProfileRequest, GetProfilesRequest, Profile
from trickhall.api.lobby.v1.profile_pb2_grpc import ProfileServiceStub
from trickhall.cli.options import as_id
from trickhall.cli.text import printable
from trickhall.client.client import get_profiles
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal


async def find_player(connection: Connection, name_or_id: str) -> Profile:
    profiles = ProfileServiceStub(connection.channel)
    if (player_id := as_id(name_or_id)) is None:
        try:
            return (await profiles.FindProfile(FindProfileRequest(name=name_or_id))).profile
        except Refusal as refusal:
            if refusal.reason != "PLAYER_NOT_FOUND":
                raise
            raise TrickhallError(printable(f"there is no player named {name_or_id}")) from None
    (profile,) = (await profiles.GetProfiles(GetProfilesRequest(player_ids=[player_id]))).profiles
    if profile.deleted:
        raise TrickhallError(f"there is no player with the id {player_id}")
    return profile


async def player_id_of(connection: Connection, name_or_id: str) -> str:
    """For a search. An id is taken as it is, since a deleted player's matches remain."""
    return as_id(name_or_id) or (await find_player(connection, name_or_id)).player_id


async def names_of(connection: Connection, player_ids: Iterable[str]) -> dict[str, str]:
    profiles = await get_profiles(connection, player_ids)
    return {player_id: profile.name or "(deleted)" for player_id, profile in profiles.items()}
