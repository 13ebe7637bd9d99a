"""The daily contest, and challenges."""

from harness.daily import pass_days
from harness.system import eventually
from trickhall.wire.ids import new_id

from .scene import screen

QUICK = {"botPace": "0s", "sevenWindow": "0.01s"}
DEBERC = {"game": "GAME_DEBERC"}
ONE_DEAL = DEBERC | {"seats": 2, "target": "TARGET_SINGLE_DEAL"}
SHOW_THE_LONGEST_DATE = """async (heading) => {
  heading.textContent = (await import("./js/daily/days.js")).dayInWords("2026-11-28");
}"""


async def play_out(player, answer, choice=0):
    match = {"matchId": answer["assignment"]["matchId"]}

    async def is_over():
        view = (await player.call("table.TableService/GetView", match))["update"]["view"]
        if legal := view["turn"]["legal"]:
            command = {"id": str(new_id()), "turnId": view["turn"]["id"], "move": legal[choice]}
            await player.call("table.TableService/Act", match | {"command": command})
        return "result" in view

    await eventually(is_over)
    return match["matchId"]


async def next_deal(player):
    return await player.call("lobby.DailyService/PlayDaily", DEBERC | {"settings": QUICK})


async def finish_day(player):
    """It plays the last deal, and leaves the others."""
    for _ in range(7):
        seat = (await next_deal(player))["assignment"]
        await player.call("table.TableService/Leave", {"matchId": seat["matchId"]})
    return await play_out(player, await next_deal(player))


async def challenge_from(player):
    request = {"rules": ONE_DEAL, "settings": QUICK}
    match_id = await play_out(player, await player.call("lobby.PlayService/PlaySolo", request))
    made = await player.call("lobby.ChallengeService/CreateChallenge", {"matchId": match_id})
    return made["challenge"]["code"]


@screen
async def daily(scene):
    await scene.open("daily")
    await scene.page.locator(".day-bar h2").evaluate(SHOW_THE_LONGEST_DATE)
    await scene.page.locator(".daily-proof summary").click()


@screen(spends=True)
async def daily_between_deals(scene):
    await scene.open(f"match/{await play_out(scene.me, await next_deal(scene.me))}")
    await scene.see(".results progress")


@screen(spends=True)
async def daily_last_deal(scene):
    await scene.open(f"match/{await finish_day(scene.me)}")
    await scene.see(".daily-figures")


@screen(spends=True)
async def daily_closed(scene):
    async def closed_day():
        today = await scene.me.call("lobby.DailyService/GetDaily", DEBERC)
        return today["daily"].get("lastRecord", {}).get("day")

    for player in (scene.me, scene.friends[0]):
        await finish_day(player)
    await pass_days(scene.system, 2)
    await scene.open(f"daily/deberc/{await eventually(closed_day)}")
    await scene.see(".daily-deals a")


@screen
async def challenge(scene):
    await scene.open(f"challenge/{await challenge_from(scene.stranger)}")


@screen(spends=True)
async def challenge_side_by_side(scene):
    request = {"code": await challenge_from(scene.me), "settings": QUICK}
    friend = scene.friends[0]
    await play_out(friend, await friend.call("lobby.ChallengeService/PlayChallenge", request), -1)
    await scene.open(f"challenge/{request['code']}")
    await scene.see(".side-by-side")
