"""Voice knows players by id alone, and an operator knows them by name."""

from collections.abc import Iterable

from trickhall.api.lobby.v1.profile_pb2 import FindProfileRequest, GetProfilesRequest, Profile
from trickhall.api.lobby.v1.profile_pb2_grpc import ProfileServiceStub
from trickhall.cli.options import as_id
from trickhall.client.client import get_profiles
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError


async def find_player(connection: Connection, name_or_id: str) -> Profile:
    profiles = ProfileServiceStub(connection.channel)
    if (player_id := as_id(name_or_id)) is None:
        return (await profiles.FindProfile(FindProfileRequest(name=name_or_id))).profile
    (profile,) = (await profiles.GetProfiles(GetProfilesRequest(player_ids=[player_id]))).profiles
    if profile.deleted:
        raise TrickhallError(f"there is no player with the id {player_id}")
    return profile


async def names_of(connection: Connection, player_ids: Iterable[str]) -> dict[str, str]:
    profiles = await get_profiles(connection, player_ids)
    return {player_id: profile.name or "(deleted)" for player_id, profile in profiles.items()}
