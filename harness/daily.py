"""Entrants of the daily contest, and the passing of its days."""

import asyncio
import time
from datetime import timedelta
from hashlib import sha256

from harness.system import eventually
from trickhall.bots import Level, choose
from trickhall.client import TableSettings
from trickhall.matches.views import decode_seat_view
from trickhall.rules import Game
from trickhall.wire.values import encode_move

QUICK = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))
DAY_SECONDS = 86400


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


async def clear_of_midnight(seconds):
    """Returns once the UTC day has so long to run: at once, or else as the next one begins."""
    while (left := DAY_SECONDS - time.time() % DAY_SECONDS) < seconds:
        await asyncio.sleep(left)


async def begin_day(system, name, seconds=60):
    """A day with no entrants and no recent past, which lasts so long. Its name fixes its cards.

    A name serves once in a system, as a seal that has been opened stays open.
    """
    await clear_of_midnight(seconds)
    await pass_days(system, 20)
    await system.sql(
        "lobby",
        """INSERT INTO daily_days (game, day, secret)
           SELECT game, (now() AT TIME ZONE 'UTC')::date, secret
           FROM unnest($1::text[], $2::bytea[]) AS drawn (game, secret)
           ON CONFLICT (game, day) DO UPDATE SET secret = excluded.secret""",
        *(list(Game), [sha256(f"{name} {game}".encode()).digest() for game in Game]),
    )


async def pass_days(system, days=1):
    """Moves every day back, which to the lobby is midnight passing.

    Until 00:30 UTC yesterday is in its grace, so a day with an unfinished entry needs two to close.
    """
    await system.sql(
        "lobby",
        f"""DO $$ BEGIN
                LOCK daily_days IN EXCLUSIVE MODE;
                UPDATE daily_days SET day = day + 5000;
                UPDATE daily_days SET day = day - 5000 - {days:d};
            END $$""",
    )


async def closed(client, game, day):
    async def look():
        daily = await client.get_daily(game, str(day))
        return daily.secret and daily

    return await eventually(look)
