"""House rules through the SDK."""

import asyncio
import random
from datetime import timedelta
from functools import partial

import pytest

from harness.system import eventually
from harness.tables import play_randomly
from trickhall.api.lobby.v1.room_pb2 import ListOpenRoomsRequest
from trickhall.client import BOT_LEVEL_EASY, Client, TableSettings, make_rules, unusual_rules

HURRIED = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))


async def played(client, seat):
    async with client.play(seat) as match:
        await play_randomly(match, random.Random(0))
        return match.view


async def listed_rules(client, room):
    listed = (await client.rooms.ListOpenRooms(ListOpenRoomsRequest())).rooms
    return [each.rules for each in listed if each.code == room.code]


@pytest.mark.parametrize(
    ("game", "house_rules", "cause"),
    [
        ("chess", {}, "the game is trick_call or deberc"),
        ("deberc", {"hook": False}, "Deberc's house rules are target, .* not hook"),
        ("deberc", {"ski_penalty": 75}, "`ski_penalty` is 0, 50 or 100, not 75"),
    ],
)
def test_rules_that_do_not_exist_are_refused_by_name(game, house_rules, cause):
    with pytest.raises(ValueError, match=cause):
        make_rules(game, **house_rules)


async def test_solo_private_and_public_tables_play_by_their_rules(system):
    routes = system.routes()
    async with (
        Client(system.address, routes=routes) as ann,
        Client(system.address, routes=routes) as bob,
    ):
        assert [game.title for game in await ann.list_games()] == ["Trick Call", "Deberc"]
        await asyncio.gather(ann.sign_in_as_guest(), bob.sign_in_as_guest())
        one_deal = make_rules("deberc", 2, target=0, winner_takes_all=True, forced_dealer=True)
        view = await played(ann, await ann.play_solo(one_deal, BOT_LEVEL_EASY, HURRIED))
        assert view.table.deal_count == 0
        assert len(view.sheet) == 1 and min(view.totals) <= 0

        for public in (False, True):
            rules = make_rules("trick_call", 2, most_cards=2, deals="up_down")
            room = await ann.open_room(rules, HURRIED, public=public)
            # A room is listed once the lobby has heard that its host's last match is over.
            find = partial(listed_rules, bob, room)
            assert await (eventually(find) if public else find()) == [rules] * public
            joined = await bob.join_room(room.code)
            assert unusual_rules(joined.rules) == ["up to 2 cards", "hands grow then shrink"]
            seats = await ann.start_room(room.room_id), await bob.wait_for_start(room.room_id)
            view, _ = await asyncio.gather(*map(played, (ann, bob), seats))
            assert view.table.deal_count == 3
            assert [sum(s.tricks for s in line.seats) for line in view.sheet] == [1, 2, 1]
