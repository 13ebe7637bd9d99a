"""The daily contest and a challenge in the terminal."""

import re
from datetime import UTC, datetime

import pytest

from harness.daily import QUICK, begin_day, clear_of_midnight, pass_days
from harness.system import eventually
from trickhall.cli.play.lines import LineTerminal
from trickhall.cli.play.terminal import Quit
from trickhall.cli.play.visit import Visit, Wishes
from trickhall.client import GAME_DEBERC, Client, Rules


async def printed(system, *words):
    done = await system.command(*words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.long
@pytest.mark.timeout(300)
async def test_a_day_is_played_shown_and_verified_and_then_sent_to_a_friend(own_system, launch):
    await own_system.start()
    await begin_day(own_system, "terminal", seconds=120)
    before = await printed(own_system, "daily", "--game", "Deberc")
    commitment = re.search(r"Commitment: (\w+)", before)[1]
    game = await launch(own_system, "play", "--daily", "--game", "deberc", "--pace", 0)
    await game.play_to_the_end()
    assert "You have played 7 of 8 deals." in game.transcript
    assert re.search(r"You scored [\d.]+%: place so far 1 of 1\.", game.transcript)
    assert re.fullmatch("[🟩🟨🟥]{8}", game.lines[-1])
    again = await own_system.command("play", "--daily", "--game", "deberc")
    assert (again.returncode, "you have played" in again.stderr) == (1, True)
    early = await own_system.command("daily", "verify", "--day", datetime.now(UTC).date())
    assert "only when the day has closed" in early.stderr

    await pass_days(own_system)
    query = "SELECT FROM daily_days WHERE revealed AND entrants > 0"
    await eventually(lambda: own_system.sql("lobby", query))
    shown = await printed(own_system, "daily", "--day", "yesterday")
    assert "final place 1 of 1" in shown
    assert len(re.findall(r"^ +\d +\d+% .*took \d.*took \d", shown, re.MULTILINE)) == 8
    assert "in 1 day" in await printed(own_system, "daily", "week", "--day", "yesterday")
    verify = ("daily", "verify", "--game", "deberc", "--commitment")
    assert "the secret gives all" in await printed(own_system, *verify, commitment.upper())
    assert "not the one" in (await own_system.command(*verify, "0" * 64)).stderr

    match_id = re.search(r"trickhall review (\S+)", shown)[1]
    code = (await printed(own_system, "challenge", "send", match_id)).split()[-1]
    friend = await launch(own_system, "play", "--challenge", code.lower(), "--pace", 0, "--as", "b")
    await friend.play_to_the_end()
    assert "did just as well" in friend.lines[-1]
    both = await printed(own_system, "challenge", "show", code)
    assert re.search(r"^Total +(-?\d+) +\1$", both, re.MULTILINE)
    assert "did just as well" in await printed(own_system, "challenge")


async def test_at_a_keyboard_the_day_waits_between_deals_and_can_be_put_aside(system):
    class Keyboard(LineTerminal):
        def __init__(self):
            super().__init__()
            self.is_scripted, self.said = False, []

        def say(self, line, style=""):
            self.said.append(str(line))
            if self.said[-1].startswith("Your turn."):
                self._lines.put_nowait("1")
            elif self.said[-1].startswith("Press Enter to go on"):
                self._lines.put_nowait("" if "1 of 8" in self.said[-2] else "quit")

    await clear_of_midnight(30)
    async with Client(system.address) as client:
        await client.sign_in_as_guest()
        wishes = Wishes("daily", "", Rules(game=GAME_DEBERC), QUICK, 0, False, False, "")
        with pytest.raises(Quit):
            await Visit(client, terminal := Keyboard(), wishes).play()
        assert terminal.said[-2] == "You have played 2 of 8 deals."
        assert len((await client.get_daily(GAME_DEBERC)).entry.match_ids) == 2
