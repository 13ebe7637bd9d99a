"""Sits at a table, prints its chat, and joins its voice call with a sound file as the microphone.

python examples/table_talk.py [--join CODE] [--public] [--play FILE] [--address HOST:PORT]

Without --join it opens a table and prints the code. Run it twice, or join from a browser. It needs
aiortc, from the `examples` extra.
"""

import argparse
import asyncio
from contextlib import suppress

from aiortc import AudioStreamTrack
from aiortc.contrib.media import MediaPlayer

from trickhall.cli.text import printable
from trickhall.client import GAME_TRICK_CALL, Client, Rules, message_text
from trickhall.client.aiortc_audio import AiortcAudio


async def main(args: argparse.Namespace) -> None:
    async with Client(args.address) as client:
        await client.sign_in_as_guest()
        if args.join:
            room = await client.join_room(args.join)
        else:
            room = await client.open_room(Rules(game=GAME_TRICK_CALL), public=args.public)
        print(f"Table code: {room.code}", flush=True)

        heard: set[str] = set()

        def play(player_id: str, _frame: object) -> None:
            """An app would mix these frames, 20 ms each, into its speakers."""
            if player_id not in heard:
                heard.add(player_id)
                print(f"Hearing {player_id}", flush=True)

        microphone = MediaPlayer(args.play, loop=True).audio if args.play else AudioStreamTrack()
        async with client.call(room, AiortcAudio(microphone, play)):
            chat = client.chat(room)
            await chat.say("I am in the call.")
            async for message in chat.messages():
                print(f"{message.sender_id}: {printable(message_text(message))}", flush=True)


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--join", metavar="CODE")
parser.add_argument("--public", action="store_true")
parser.add_argument("--play", metavar="FILE", help="(default: silence)")
parser.add_argument("--address", default="127.0.0.1:7420")
with suppress(KeyboardInterrupt):
    asyncio.run(main(parser.parse_args()))
