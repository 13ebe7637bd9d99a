"""The table, in play and in a replay."""

from harness.positions import trick_call

from .positions import CALLS, DUEL, EIGHT_CARDS, TAKEN, before_the_last_card, with_a_pot
from .scene import screen

MY_TURN = ".hand.choosing"


async def hear_calls(scene, seats):
    match_id = await scene.sit(with_a_pot(seats, *TAKEN), "--spectators")
    await scene.linger()
    for friend, move in zip(scene.friends[: seats - 1], CALLS, strict=False):
        await friend.play(match_id, move.split()[0])
    await scene.page.locator(MY_TURN).wait_for(state="attached")


async def end_a_deal(scene, **rules):
    match_id = await scene.sit(before_the_last_card(4, **rules))
    return lambda: scene.friends[0].play(match_id, "AC")


@screen
async def bid(scene):
    await scene.sit(EIGHT_CARDS, "--clock=45")


@screen
async def upcard(scene):
    await scene.sit(with_a_pot(4, *["pass"] * 3))


@screen
async def forced_dealer(scene):
    await scene.sit(with_a_pot(3, *["pass"] * 5, forced_dealer=True))


@screen
async def hint(scene):
    await scene.sit(DUEL, solo=True)
    await scene.click("Hint")
    await scene.see(".hinted")


@screen
async def nine_cards(scene):
    await hear_calls(scene, 3)


@screen
async def four_seats_call(scene):
    await hear_calls(scene, 4)


@screen
async def illegal_card(scene):
    await scene.sit(with_a_pot(4, *TAKEN, *CALLS))
    await scene.visitor.press(scene.page.locator(".hand [aria-disabled=true]").first)


@screen
async def full_trick(scene):
    await hear_calls(scene, 4)
    await scene.visitor.press(scene.page.locator(".hand [data-card=CARD_TD]"))
    await scene.see(".trick .winning")


@screen
async def watching(scene):
    record = with_a_pot(4, *TAKEN, *CALLS)
    match_id = await scene.stage(record, [scene.stranger, *scene.friends], "--spectators")
    await scene.open(f"match/{match_id}")


@screen
async def away(scene):
    match_id = await scene.sit(with_a_pot(4, *TAKEN))
    await scene.me.call("table.TableService/Leave", {"matchId": match_id})
    await scene.see(".away-note button")


@screen
async def summary(scene):
    last_card = await end_a_deal(scene)
    await scene.linger()
    await last_card()
    await scene.see(".trick .winning")
    await scene.page.keyboard.press("Escape")
    await scene.see(".banner .change")


@screen
async def results(scene):
    last_card = await end_a_deal(scene, target=0, partners=False)
    await last_card()
    await scene.see(".results .level")


@screen
async def score_sheet(scene):
    await scene.sit(with_a_pot(4, *TAKEN, forced_dealer=True, always_overtrump=True))
    await scene.click("Score sheet")


@screen
async def table_talk(scene):
    match_id = await scene.sit(with_a_pot(4, *TAKEN, *CALLS), "--clock=45")
    await scene.linger()
    for player, text in ((scene.me, "Good luck!"), (scene.friends[1], "Thanks!")):
        await player.say(match_id, scene.t(text))
    await scene.see("[data-place=top] .bubble bdi")


@screen
async def chat(scene):
    match_id = await scene.sit(with_a_pot(4, *TAKEN))
    for friend in scene.friends * 2:
        await friend.say(match_id, " ".join([scene.t("Well played!")] * 6))
    await scene.click("Chat")
    await scene.see(".message:nth-child(6)")


@screen
async def quick_phrases(scene):
    await chat(scene)
    await scene.click("Quick phrases")


@screen
async def last_trick(scene):
    await scene.sit(before_the_last_card(4))
    await scene.click("Last trick")


@screen
async def player_menu(scene):
    await scene.sit(with_a_pot(4, *TAKEN))
    await scene.visitor.press(scene.page.locator(".seat[data-place=left] button").first)
    await scene.see("dialog .danger")


@screen
async def report(scene):
    await player_menu(scene)
    await scene.click("Report")
    await scene.see("dialog form")


@screen
async def leaving(scene):
    await scene.sit(with_a_pot(4, *TAKEN))
    await scene.click("Back")


@screen
async def how_to_play(scene):
    await scene.sit(with_a_pot(4, *TAKEN, forced_dealer=True))
    await scene.click("Settings")
    await scene.click("How to play")
    await scene.see(".steps")


async def replay_until(scene, match_id, selector):
    await scene.open(f"replay/{match_id}")
    while not await scene.page.locator(selector).count():
        await scene.click("Next move")


@screen
async def replay(scene):
    await replay_until(scene, scene.past[0], ".trick > :nth-child(4)")


@screen
async def replay_of_three(scene):
    await replay_until(scene, scene.past[1], ".trick > :nth-child(2)")


@screen
async def replay_sheet(scene):
    await scene.open(f"replay/{scene.past[2]}")
    await scene.click("Score sheet")


@screen
async def replay_result(scene):
    await scene.open(f"replay/{scene.past[0]}")
    await scene.click("Result")
    await scene.see("aside .level")


@screen
async def review(scene):
    await scene.open(f"replay/{scene.past[3]}")
    await scene.click("Review")
    await scene.see("aside .review")


@screen
async def mistake(scene):
    match_id = await scene.sit(trick_call(["AH", "JC", "7C", "8C"], 3), solo=True)
    await scene.click("0")
    await scene.see(MY_TURN)
    await scene.me.call("table.TableService/Leave", {"matchId": match_id})
    await scene.open(f"replay/{match_id}")
    await scene.click("Review")
    await scene.click("Review my play")
    await scene.visitor.press(scene.page.locator(".mistakes button").first)
    await scene.see(".lesson button")


@screen
async def coaching(scene):
    await mistake(scene)
    await scene.open("profile")
    await scene.see(".coaching .costs")


@screen
async def fairness(scene):
    await scene.open(f"replay/{scene.past[2]}")
    await scene.click("Were the deals fair?")
    await scene.see("dialog details, dialog .hashes")
