"""Every RPC of the lobby, found from the descriptors, tried by every kind of caller."""

import pkgutil
from importlib import import_module

import pytest
from google.protobuf.message_factory import GetMessageClass

from tests.lobby.support import TRICK_CALL, befriend
from trickhall.api.lobby import v1
from trickhall.api.lobby.v1 import admin_pb2, room_pb2, social_pb2
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.client import Refusal
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id

CONTRACTS = [
    import_module(f"{v1.__name__}.{module.name}").DESCRIPTOR
    for module in pkgutil.iter_modules(v1.__path__)
    if module.name.endswith("_pb2")
]
METHODS = {
    method.name: method
    for contract in CONTRACTS
    for service in contract.services_by_name.values()
    for method in service.methods
}

ANYONE = {
    *("SignInAsGuest", "SignIn", "SignInWithGameCenter", "Refresh", "SignOut"),
    *("GetSignInOptions", "BeginPasskeySignIn", "BeginProviderVisit", "SignInWith"),
    *("GetProfiles", "FindProfile", "GetAvatars", "ListGames", "ListLiveMatches"),
}
STAFF = {
    "Ban": {Role.OPERATOR},
    "Unban": {Role.OPERATOR},
    "Rename": {Role.OPERATOR},
    "IssueReset": {Role.OPERATOR},
    "StageMatch": {Role.OPERATOR},
    "RotateKeys": {Role.OPERATOR},
    "BeginEpoch": {Role.OPERATOR},
    "RebuildDaily": {Role.OPERATOR},
    "RevokeToken": {Role.OPERATOR},
    "RepeatEntries": {Role.OPERATOR},
    "EndPendingSignIns": {Role.OPERATOR},
    **{name: {Role.OPERATOR} for name in ("ScheduleSeries", "ListSeries", "EndSeries")},
    **{name: {Role.OPERATOR} for name in ("ModerateTournament", "RebuildTournaments")},
    **dict.fromkeys(
        (
            *("ListPlayers", "GetDossier", "ListOpenFlags", "ListSanctions"),
            *("Decide", "Undo", "GetActivity"),
        ),
        frozenset({Role.OPERATOR, Role.MODERATOR}),
    ),
    "RaiseFlag": {Role.OPERATOR, Role.RANKING, Role.REPLAY},
    "GetFriendIds": {Role.OPERATOR, Role.RANKING},
    "ListKeys": {Role.OPERATOR, Role.TABLE, Role.RANKING, Role.REPLAY, Role.VOICE},
    "ListFinished": {Role.REPLAY},
    "GetFinal": {Role.REPLAY},
    "GetNames": {Role.OPERATOR, Role.RANKING},
    "GetSeatings": {Role.OPERATOR, Role.VOICE},
    "WatchSeatings": {Role.OPERATOR, Role.VOICE},
    "ReadAccounts": {Role.OPERATOR, Role.TABLE, Role.RANKING, Role.REPLAY, Role.VOICE},
}
SHARED = {
    "CheckToken": {Role.PLAYER, Role.ANALYST, Role.OPERATOR},
    "GetTimedSeat": {Role.PLAYER, Role.SEAT},
}
# Any other RPC is for players. These name a room, and tell an outsider this.
OUTSIDERS_GET = {
    **dict.fromkeys(("GetRoom", "WatchRoom", "TakeSeat", "Rematch", "Invite"), "ROOM_NOT_FOUND"),
    **dict.fromkeys(("UpdateRoom", "SetBot", "Kick", "StartRoom"), "ROOM_NOT_FOUND"),
    "Agree": "ROOM_NOT_FOUND",
    **dict.fromkeys(("LeaveRoom", "DeclineInvitation"), "OK"),
}
FOR_THE_HOST = {"UpdateRoom", "SetBot", "Kick", "StartRoom"}
# These need more than a guest can show, and the tests of ways in give it to them.
GUESTS_GET = {
    **dict.fromkeys(("Prove", "AddWayIn"), "BAD_REQUEST"),
    "SetSignInName": "NO_PASSWORD",
    "CreateTournament": "BAD_REQUEST",
    **{
        name: "TOURNAMENT_NOT_FOUND"
        for name, method in METHODS.items()
        if "tournament" in method.input_type.fields_by_name
    },
    "NewRecoveryCode": "NOT_SECURED",
    **dict.fromkeys(("CreateChallenge", "RetryMatch"), "MATCH_NOT_FOUND"),
    **dict.fromkeys(("GetChallenge", "PlayChallenge"), "CHALLENGE_NOT_FOUND"),
}
DOORS = {"TOKEN_MISSING", "TOKEN_INVALID", "TOKEN_EXPIRED", "ROLE_NOT_ALLOWED"}


async def outcome(channel, name, serializer=None, **fields):
    method = METHODS[name]
    request_type = GetMessageClass(method.input_type)
    request = request_type(**{k: v for k, v in fields.items() if hasattr(request_type(), k)})
    path = f"/{method.containing_service.full_name}/{name}"
    codecs = {"request_serializer": serializer or request_type.SerializeToString}
    try:
        if method.server_streaming:
            stream = channel.unary_stream(path, **codecs)(request)
            await anext(stream)
            await stream.aclose()
        else:
            await channel.unary_unary(path, **codecs)(request)
    except Refusal as refusal:
        return refusal.reason
    return "OK"


@pytest.fixture(scope="module")
def callers(system):
    """Well-signed tokens of every role, for subjects that have no account."""
    tokens = {role: system.token(role, match_id=new_id()) for role in Role}
    tokens["nobody"] = None
    tokens["expired"] = system.token(Role.PLAYER, lifetime=-1)
    tokens["forged"] = tokens[Role.OPERATOR].rpartition(".")[0] + "." + tokens[Role.PLAYER][-86:]
    return {who: system.connect(token).channel for who, token in tokens.items()}


@pytest.mark.parametrize("name", METHODS)
async def test_each_rpc_admits_only_its_own_roles(callers, name):
    # A request that cannot be read shows who gets past the door, and changes nothing.
    outcomes = {
        who: await outcome(channel, name, serializer=lambda _: b"\xff")
        for who, channel in callers.items()
    }
    admitted = {who for who, reason in outcomes.items() if reason not in DOORS}
    assert {outcomes[who] for who in admitted} == {"BAD_REQUEST"}
    if name in ANYONE:
        assert admitted >= {"nobody", Role.PLAYER}
    else:
        assert admitted == (STAFF | SHARED).get(name, {Role.PLAYER})
    assert (name in STAFF) == METHODS[name].containing_service.name.endswith(
        ("InternalService", "AdminService")
    )


@pytest.mark.parametrize("name", sorted(METHODS.keys() - STAFF.keys() - ANYONE))
async def test_a_player_reaches_only_what_is_their_own(guests, name):
    host, member, outsider = await guests(3)
    room = await host.open_room(TRICK_CALL)
    await member.join_room(room.code)
    await befriend(host, member)
    fields = {
        "room_id": room.room_id,
        "rules": TRICK_CALL,
        "game": TRICK_CALL.game,
        "terms": room.terms,
        "player_id": member.player_id,
        "match_id": str(new_id()),
        "password": "long enough",
        "others": True,
        "seat": 3,
        "public": True,
        "fill_with_bots": 1,
        "level": 1,
    }

    async def hosts_world():
        return (
            await host.rooms.GetRoom(room_pb2.GetRoomRequest()),
            await host.social.GetContacts(social_pb2.GetContactsRequest()),
            await host.matches_in_progress(),
            await host.get_profiles([host.player_id]),
        )

    before = await hosts_world()
    told = await outcome(outsider.connection.channel, name, **fields)
    if "room_id" in METHODS[name].input_type.fields_by_name:
        assert told == OUTSIDERS_GET[name]
    if name in FOR_THE_HOST:
        assert await outcome(member.connection.channel, name, **fields) == "NOT_HOST"
    assert await hosts_world() == before

    told = await outcome(host.connection.channel, name, code=room.code, **fields)
    assert told == GUESTS_GET.get(name, "OK")
    await outcome(host.connection.channel, "DeleteAccount", **fields)
    await outcome(outsider.connection.channel, "DeleteAccount", **fields)


async def test_a_token_refreshed_after_a_ban_is_good_only_for_ones_own_data(system, guests):
    host, banned = await guests(2)
    room = await host.open_room(TRICK_CALL)
    await banned.join_room(room.code)
    await befriend(host, banned)
    admin = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await admin.Ban(admin_pb2.BanRequest(player_id=banned.player_id, reason="rude"))
    assert await banned.connection.credentials.renew(banned.login.access_token)
    fields = {"room_id": room.room_id, "player_id": host.player_id, "match_id": str(new_id())}

    told = {
        name: await outcome(banned.connection.channel, name, **fields)
        for name in sorted(METHODS.keys() - STAFF.keys() - ANYONE - {"DeleteAccount"})
    }

    let_in = {name: reason for name, reason in told.items() if reason != "BANNED"}
    assert let_in == {
        **dict.fromkeys(("GetAccount", "ExportAccount", "ExportData"), "OK"),
        **dict.fromkeys(("ListRulings", "MarkRulingsSeen"), "OK"),
        **dict.fromkeys(("ListDevices", "BeginPasskeyProof", "ConfirmRecoveryCode"), "OK"),
        **dict.fromkeys(("Prove", "SignOutDevices"), "BAD_REQUEST"),
    }
