"""A complete player: signs in as a guest, and plays Deberc against three bots at random.

python examples/player.py [HOST:PORT]
"""

import asyncio
import random
import sys
from datetime import timedelta

from trickhall.client import GAME_DEBERC, Client, Rules, TableSettings, move_text

NO_WAITING = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))


async def main(address: str = "127.0.0.1:7420") -> None:
    async with Client(address) as client:
        await client.sign_in_as_guest()
        seat = await client.play_solo(Rules(game=GAME_DEBERC), settings=NO_WAITING)
        async with client.play(seat) as match:
            async for _ in match:
                if legal := match.view.turn.legal:
                    move = random.choice(legal)
                    await match.act(move)
                    print(move_text(move))
        print(f"Place {match.view.result.places[seat.seat]}, totals {match.view.totals}")


asyncio.run(main(*sys.argv[1:]))
