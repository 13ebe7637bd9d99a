import asyncio
import random
import secrets
from contextlib import contextmanager
from datetime import timedelta

import pytest

from harness.tables import play_randomly
from trickhall.api.lobby.v1 import social_pb2
from trickhall.client import (
    GAME_DEBERC,
    GAME_TRICK_CALL,
    TARGET_SINGLE_DEAL,
    Refusal,
    Rules,
    TableSettings,
)

TRICK_CALL = Rules(game=GAME_TRICK_CALL)
QUICK = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))


def one_deal(seats):
    return Rules(game=GAME_DEBERC, seats=seats, target=TARGET_SINGLE_DEAL)


def unique(name):
    return f"{name} {secrets.token_hex(4)}"


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.reason == reason, caught.value


def occupants(room_or_setup):
    """Each seat's player id, bot level, or None."""
    seats = [getattr(seat, "occupant", seat) for seat in room_or_setup.seats]
    return [seat.player_id or seat.bot or None for seat in seats]


async def play_out(client, assignment):
    async with client.play(assignment) as match:
        await play_randomly(match, random.Random(assignment.seat))
        return match.view


async def abandon(clients, assignments):
    for client, assignment in zip(clients, assignments, strict=True):
        await client.play(assignment).leave()


async def befriend(one, other):
    await one.social.AddFriend(social_pb2.AddFriendRequest(player_id=other.player_id))
    await other.social.AddFriend(social_pb2.AddFriendRequest(player_id=one.player_id))


async def block(one, other, blocked=True):
    request = social_pb2.SetBlockedRequest(player_id=other.player_id, blocked=blocked)
    await one.social.SetBlocked(request)


async def until(stream, condition):
    """The stream's next message that meets a condition."""
    async with asyncio.timeout(30):
        while not condition(message := await anext(stream)):
            pass
    return message
