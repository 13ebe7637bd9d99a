"""The screens round the table."""

from trickhall.services.lobby.join_codes import ROOM_CODE_LENGTH, new_code

from .scene import screen

DEBERC = "[data-game=GAME_DEBERC]"
ODD_RULES = {
    "game": "GAME_DEBERC",
    "seats": 4,
    "target": "TARGET_1001",
    "forcedDealer": True,
    "alwaysOvertrump": True,
    "winnerTakesAll": True,
}
AS_A_NEWCOMER = "async () => (await import('./js/lobby/guided.js')).knownGames.set([])"
WIDEST_CODE = "W" * ROOM_CODE_LENGTH
TALK = ["Hello!", "https://example.org/" + "a" * 60, "Good luck!"]


async def open_room(host, **wishes):
    return (await host.call("lobby.RoomService/OpenRoom", {"rules": ODD_RULES} | wishes))["room"]


async def with_widest_code(system, room):
    """Takes that code from any room that had it."""
    for old, new in ((WIDEST_CODE, new_code()), (room["code"], WIDEST_CODE)):
        await system.sql("lobby", "UPDATE rooms SET code = $2 WHERE code = $1", old, new)
    return room | {"code": WIDEST_CODE}


async def invite_me(scene):
    room = await open_room(scene.friends[0], public=True)
    invitation = {"roomId": room["roomId"], "playerId": scene.me.id}
    await scene.friends[0].call("lobby.SocialService/Invite", invitation)


@screen
async def home(scene):
    await scene.page.evaluate(AS_A_NEWCOMER)
    await scene.open()
    await scene.see(".game")


@screen
async def home_with_much_waiting(scene):
    for _ in range(2):
        await scene.me.call("lobby.PlayService/PlaySolo", {"rules": ODD_RULES})
    await invite_me(scene)
    await scene.open()
    await scene.see(".waiting .row + .row")
    await scene.see(".columns .row")


@screen
async def invitation(scene):
    await scene.linger()
    await invite_me(scene)
    await scene.see(".toast")


@screen
async def settings(scene):
    await scene.open()
    await scene.click("Settings")


@screen
async def house_rules(scene):
    await scene.open()
    await scene.click("Options", DEBERC)
    await scene.page.locator("dialog summary").click()


@screen
async def ranked(scene):
    await scene.open()
    await scene.click("Ranked", DEBERC)
    await scene.see("dialog")


@screen
async def queue(scene):
    await scene.me.call("lobby.MatchmakingService/JoinQueue", {"rules": {"game": "GAME_DEBERC"}})
    await scene.open("queue")


@screen
async def room(scene):
    opened = await open_room(scene.me, settings={"allowSpectators": True})
    room = await with_widest_code(scene.system, opened)
    for friend in scene.friends[:2]:
        await friend.call("lobby.RoomService/JoinRoom", {"code": room["code"]})
    for player, text in zip((*scene.friends[:2], scene.me), TALK, strict=True):
        await player.say(room["roomId"], scene.t(text))
    await scene.open(f"room/{room['roomId']}")
    await scene.page.locator(".message").nth(2).wait_for(state="attached")


@screen
async def table_options(scene):
    await room(scene)
    await scene.click("Table options")


@screen
async def invite_a_friend(scene):
    await room(scene)
    await scene.click("Invite a friend")


@screen
async def rankings(scene):
    await scene.open("rankings")
    await scene.see(".ladder .row")


@screen
async def friends(scene):
    await scene.stranger.call("lobby.SocialService/AddFriend", {"playerId": scene.me.id})
    unwanted = {"playerId": scene.stranger.id}
    scene.undo.push_async_callback(scene.me.call, "lobby.SocialService/RemoveFriend", unwanted)
    await scene.open("friends")
    await scene.see(".inbox .row")


@screen
async def history(scene):
    await scene.open("history")
    await scene.see(".history .row")


@screen
async def rules(scene):
    await scene.open("rules")
    await scene.page.get_by_role("radio", name=scene.t("Deberc")).check()


@screen
async def profile(scene):
    await scene.open("profile")
    await scene.see(".badges .badge")


@screen
async def avatars(scene):
    await scene.open("profile")
    await scene.click("Choose an avatar")
    await scene.see(".avatars")


@screen
async def change_name(scene):
    await scene.open("profile")
    await scene.click("Change name")
    await scene.see("dialog")


@screen
async def other_profile(scene):
    await scene.open(f"profile/{scene.friends[0].id}")
    await scene.see(".badges .badge")


@screen
async def dead_link(scene):
    await scene.open("join/AAAAAA")
