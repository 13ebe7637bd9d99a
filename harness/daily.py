"""Entrants of the daily contest, and the passing of its days."""

from datetime import timedelta

from harness.system import eventually
from trickhall.bots import Level, choose
from trickhall.client import TableSettings
from trickhall.matches.views import decode_seat_view
from trickhall.wire.values import encode_move

QUICK = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))


async def play(client, assignment, level=Level.EXPERT, deals=None):
    """Plays as a bot would: to the end, or until so many deals are over."""
    async with client.play(assignment) as match:
        async for _ in match:
            if deals is not None and len(match.view.sheet) >= deals:
                break
            if match.view.turn.legal:
                await match.act(encode_move(choose(decode_seat_view(match.view), level, 0)))
        return match.view


async def play_day(client, game, level=Level.EXPERT):
    while not (daily := await client.get_daily(game)).entry.finished:
        await play(client, await client.play_daily(game, daily.day, QUICK), level)
    return daily


async def pass_days(system, days=1):
    """Moves every day back, which to the lobby is midnight passing, and then its grace."""
    await system.sql(
        "lobby",
        f"""DO $$ BEGIN
                UPDATE daily_days SET day = day + 5000;
                UPDATE daily_days SET day = day - 5000 - {days:d};
            END $$""",
    )


async def closed(client, game, day):
    async def look():
        daily = await client.get_daily(game, str(day))
        return daily.secret and daily

    return await eventually(look)
