"""What waits for an answer, what others have done, and links to matches."""

from harness.past_matches import append_to_log, past_match
from trickhall.api.game.v1.match_pb2 import MODE_PRIVATE
from trickhall.rules import Game, Rules

from .pages import ODD_RULES, invite_me, open_room, room, with_widest_code
from .scene import screen


async def sit_with_friend(scene):
    room = await with_widest_code(scene.system, await open_room(scene.friends[0]))
    await scene.me.call("lobby.RoomService/JoinRoom", {"code": room["code"]})
    await scene.open(f"room/{room['roomId']}")
    return room


async def private_match(scene):
    entry = past_match(Rules(Game.DEBERC, 4, target=0), [scene.me.id], mode=MODE_PRIVATE)
    (match_id,) = await append_to_log(scene.system, [entry])
    return match_id


@screen
async def inbox(scene):
    await invite_me(scene)
    wish = {"rules": {"game": "GAME_DEBERC", "seats": 4}, "partnerId": scene.friends[1].id}
    await scene.me.call("lobby.MatchmakingService/JoinQueue", wish)
    await scene.friends[1].call("lobby.SocialService/DeclineInvitation", {"senderId": scene.me.id})
    await scene.open("friends")
    await scene.see(".inbox .row + .row")


@screen
async def unfinished(scene):
    for rules in (ODD_RULES, {"game": "GAME_TRICK_CALL"}):
        await scene.me.call("lobby.PlayService/PlaySolo", {"rules": rules})
    await scene.open("unfinished")


@screen
async def discarding(scene):
    await unfinished(scene)
    await scene.click("Discard the match")
    await scene.see("dialog")


@screen
async def host_away(scene):
    await sit_with_friend(scene)
    await scene.see(".hindrance:not(:empty)")


@screen
async def kicking(scene):
    await room(scene)
    await scene.click("Remove")
    await scene.see("dialog")


@screen
async def kicked(scene):
    kick = {"roomId": (await sit_with_friend(scene))["roomId"], "playerId": scene.me.id}
    await scene.friends[0].call("lobby.RoomService/Kick", kick)
    await scene.see("main .notice")


@screen
async def another_table(scene):
    await with_widest_code(scene.system, await open_room(scene.me))
    await scene.open(f"join/{(await open_room(scene.friends[0]))['code']}")


@screen
async def share(scene):
    await scene.open(f"replay/{await private_match(scene)}/0/20")
    await scene.click("Share")
    await scene.see("dialog")


@screen
async def shared_match(scene):
    sharing = {"matchId": await private_match(scene)}
    made = await scene.me.call("replay.ReplayService/ShareMatch", sharing)
    await scene.open(f"shared/{made['share']['code']}/0/20")
