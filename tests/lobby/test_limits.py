import asyncio
from functools import partial
from types import SimpleNamespace

import pytest
from grpc import StatusCode

from tests.lobby.support import TRICK_CALL, refused, unique
from trickhall.api.lobby.v1 import account_pb2, social_pb2
from trickhall.api.lobby.v1.internal_pb2 import GetNamesRequest
from trickhall.api.lobby.v1.internal_pb2_grpc import LobbyInternalServiceStub
from trickhall.api.lobby.v1.profile_pb2 import (
    FindProfileRequest,
    GetAvatarsRequest,
    GetProfilesRequest,
)
from trickhall.api.lobby.v1.profile_pb2_grpc import ProfileServiceStub
from trickhall.api.ranking.v1.ranking_pb2 import GetLeaderboardRequest, Ladder
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.client import GAME_DEBERC, Refusal
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.limits import LimitSettings
from trickhall.runtime.over_grpc import GrpcExchange
from trickhall.runtime.rpc import Call
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.limits import Limits


async def count_allowed(attempt, times):
    """Makes the attempts all at once, and counts those that were not limited."""
    outcomes = await asyncio.gather(*(attempt() for _ in range(times)), return_exceptions=True)
    limited = [each for each in outcomes if getattr(each, "reason", "") == "RATE_LIMITED"]
    for refusal in limited:
        assert (refusal.code, refusal.retry_after > 0) == (StatusCode.RESOURCE_EXHAUSTED, True)
    return times - len(limited)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("ipv4:203.0.113.5:4000", "198.51.100.1", "203.0.113.5"),
        ("ipv4:10.0.0.2:4000", "198.51.100.1, 203.0.113.5", "203.0.113.5"),
        ("ipv4:10.0.0.2:4000", "198.51.100.1, 10.0.0.3", "10.0.0.3"),
        ("ipv4:10.0.0.2:4000", "unknown", "10.0.0.2"),
        ("ipv6:%5B::ffff:10.0.0.2%5D:4000", "203.0.113.5", "203.0.113.5"),
        ("ipv6:%5B2001:db8::1:2%5D:4000", None, "2001:db8::/64"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_proxy(peer, forwarded, client):
    metadata = {"x-forwarded-for": forwarded} if forwarded else {}
    context = SimpleNamespace(peer=lambda: peer, invocation_metadata=metadata.items)
    call = Call(None, GrpcExchange(context))
    assert ProxySettings(trusted_proxies="10.0.0.0/8").network_of(call) == client


def test_a_school_fits_and_a_flood_does_not():
    limits = Limits(LimitSettings(), ProxySettings())
    for limit in (limits.guests_by_address, limits.sign_ins_by_address):
        for _pupil in range(1500):
            limit.count("school")
        with refused("RATE_LIMITED"):
            for _ in range(1500):
                limit.count("school")
        limit.count("next door")


async def test_wrong_codes_are_limited_and_right_ones_are_not(system, guests_of):
    host, guesser = await guests_of(system, 2, patience=0)
    room = await host.open_room(TRICK_CALL)
    for _ in range(25):
        await guesser.join_room(room.code)
    assert 20 <= await count_allowed(lambda: guesser.join_room("AAAAAA"), 40) < 25


async def test_trying_positions_again_is_limited(system, guests_of):
    (player,) = await guests_of(system, 1, patience=0)
    assert 30 <= await count_allowed(lambda: player.retry(player.player_id, 0, 0), 40) < 35


async def test_wrong_passwords_and_invitations_are_limited(system, guests_of):
    ann, bob = await guests_of(system, 2, patience=0)
    name = unique("Ann")
    await ann.accounts.UpdateProfile(account_pb2.UpdateProfileRequest(name=name))
    await ann.set_password("long enough")
    assert await count_allowed(lambda: bob.sign_in(name, "a guess"), 15) == 10
    with refused("RATE_LIMITED"):
        await bob.sign_in(name.upper(), "long enough")

    request = social_pb2.AddFriendRequest(player_id=ann.player_id)
    assert 40 <= await count_allowed(lambda: bob.social.AddFriend(request), 50) < 45


async def test_an_operators_guests_are_not_limited(own_system, connect):
    own_system.add("table")
    lobby = await own_system.start("lobby", rate_limit_factor=0.002)
    client = connect(own_system, lobby.address, patience=0)
    assert await count_allowed(client.sign_in_as_guest, 10) == 4
    with pytest.raises(Refusal):
        await client.sign_in_as_guest(operator_token=client.login.access_token)

    operator = own_system.token(Role.OPERATOR)
    assert await count_allowed(lambda: client.sign_in_as_guest(operator_token=operator), 20) == 20
    for _ in range(10):
        await client.join_room((await client.open_room(TRICK_CALL)).code)


async def test_reads_that_need_no_token_are_limited_by_address(own_system):
    await own_system.start("lobby", "ranking", "table", rate_limit_factor=1e-9)
    plain = own_system.connect().plain_channel("lobby")
    profiles, ranking = ProfileServiceStub(plain), RankingServiceStub(plain)
    reads = (
        partial(profiles.GetProfiles, GetProfilesRequest()),
        partial(profiles.FindProfile, FindProfileRequest(name="nobody")),
        partial(profiles.GetAvatars, GetAvatarsRequest(numbers=[1])),
        partial(ranking.GetLeaderboard, GetLeaderboardRequest(ladder=Ladder(game=GAME_DEBERC))),
    )
    for number, read in enumerate(reads):
        address = [("x-forwarded-for", f"203.0.113.{number}")]
        assert await read(metadata=address).code() in (StatusCode.OK, StatusCode.NOT_FOUND)
        assert await read(metadata=address).code() is StatusCode.RESOURCE_EXHAUSTED

    # Ranking names everyone's lists from its one address.
    internal = LobbyInternalServiceStub(own_system.connect(own_system.token(Role.RANKING)).channel)
    assert await count_allowed(lambda: internal.GetNames(GetNamesRequest()), 5) == 5
