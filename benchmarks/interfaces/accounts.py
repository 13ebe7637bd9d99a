"""Signing in, devices, the inbox and chat."""

from trickhall.api.lobby.v1 import account_pb2, social_pb2
from trickhall.api.lobby.v1.devices_pb2 import ListDevicesRequest
from trickhall.api.lobby.v1.room_pb2 import OpenRoomRequest
from trickhall.api.voice.v1.chat_pb2 import SendMessageRequest
from trickhall.wire.values import encode_rules

from .scene import SHORT, unique
from .ways import Actor, Use

PASSWORD = "correct horse battery"


def rows():
    yield "Sign in as a guest", guest_sign_in
    yield "Sign in with a password", password_sign_in
    for count in (2, 40):
        yield f"List of {count} devices", devices, count
    for count in (1, 50):
        yield f"Inbox and friends, with invitations from {count}", inbox, count
    yield "Chat message", chat


async def guest_sign_in(_):
    while True:
        yield Use(Actor(name=unique()), [account_pb2.SignInAsGuestRequest()], ["profile"])


async def password_sign_in(scene):
    _, request = await _with_password(scene)
    while True:
        yield Use(Actor(name=unique()), [request], ["profile", "sign-in", request.name], PASSWORD)


async def devices(scene, count):
    player, request = await _with_password(scene)
    for _ in range(count - 1):
        await scene.call(request)
    while True:
        yield Use(player, [ListDevicesRequest()], ["profile", "devices"])


async def inbox(scene, count):
    player = await scene.guest()
    for friend in await scene.guests(count):
        await scene.call(social_pb2.AddFriendRequest(player_id=player.id), friend)
        await scene.call(social_pb2.AddFriendRequest(player_id=friend.id), player)
        room_id = await _open_room(scene, friend)
        await scene.call(social_pb2.InviteRequest(room_id=room_id, player_id=player.id), friend)
    requests = [social_pb2.GetInvitationsRequest(), social_pb2.GetContactsRequest()]
    while True:
        yield Use(player, requests, ["friends"])


async def chat(scene):
    while True:
        player = await scene.guest()
        request = SendMessageRequest(
            request_id=unique(), table_id=await _open_room(scene, player), text="Good luck, all"
        )
        yield Use(player, [request], ["play", "--open"], f"say {request.text}")


async def _with_password(scene):
    """A player, and the request that signs them in."""
    name = unique().replace("Guest", "Regular")
    player = await scene.guest(name)
    await scene.call(account_pb2.SetPasswordRequest(password=PASSWORD), player)
    return player, account_pb2.SignInRequest(name=name, password=PASSWORD, device_name="A phone")


async def _open_room(scene, host):
    return (await scene.call(OpenRoomRequest(rules=encode_rules(SHORT)), host)).room.room_id
