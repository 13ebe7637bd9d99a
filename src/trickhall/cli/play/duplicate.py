"""What follows a match alone against bots: the rest of a daily contest, or a challenge."""

import asyncio
from typing import NamedTuple

from trickhall.api.game.v1.match_pb2 import CONTEST_KIND_CHALLENGE, CONTEST_KIND_DAILY, MatchSetup
from trickhall.cli import challenge_words, daily_words
from trickhall.client import Client, Refusal

from .terminal import Terminal
from .typed import TypedCommands

PATIENCE = 10.0


class Aftermath(NamedTuple):
    lines: list[str]
    has_more: bool = False
    """The daily contest has another match for the player."""


def is_duplicate(setup: MatchSetup) -> bool:
    return setup.contest.kind in (CONTEST_KIND_DAILY, CONTEST_KIND_CHALLENGE)


async def aftermath(client: Client, setup: MatchSetup) -> Aftermath:
    is_daily = setup.contest.kind == CONTEST_KIND_DAILY
    try:
        async with asyncio.timeout(PATIENCE):
            return await (_of_daily if is_daily else _of_challenge)(client, setup)
    except (Refusal, TimeoutError):
        command = "trickhall daily" if is_daily else "trickhall challenge"
        return Aftermath([f"The result is not to be had just now; `{command}` will show it."])


def offer_challenge(
    client: Client, terminal: Terminal, commands: TypedCommands, match_id: str, kept: list[str]
) -> None:
    """`kept` gets the link, so that it can stay in the terminal."""

    async def send(_: str) -> None:
        kept[:] = await challenge_words.invitation(client, await client.send_challenge(match_id))
        for line in kept:
            terminal.say(line)

    commands.add("challenge", "get a link with which a friend plays these cards", send)


async def _of_daily(client: Client, setup: MatchSetup) -> Aftermath:
    daily = await client.get_daily(setup.rules.game, setup.contest.id)
    if daily.entry.finished:
        return Aftermath(list(daily_words.result(daily)))
    return Aftermath([daily_words.progress(daily)], has_more=True)


async def _of_challenge(client: Client, setup: MatchSetup) -> Aftermath:
    challenge = await client.get_challenge(setup.contest.id)
    names = await challenge_words.names_in(client, challenge)
    return Aftermath(list(challenge_words.side_by_side(challenge, challenge.tries[0], names)))
