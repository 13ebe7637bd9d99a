"""The ways to a table, as a player or a spectator."""

from datetime import timedelta

from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_NORMAL, TableSettings
from trickhall.api.lobby.v1 import matchmaking_pb2, play_pb2, room_pb2
from trickhall.wire.values import encode_rules

from .scene import NAMES, NO_WAITING, SHORT, flags_of, unique
from .ways import Actor, Use


def rows():
    yield "List of 50 live matches", live_matches, 50
    for name, feature in (("Start a solo match", solo), ("From queue to seat", matchmaking)):
        for rules, game in NAMES.items():
            yield f"{name}, {game}", feature, rules


def solo_request(rules):
    return play_pb2.PlaySoloRequest(
        request_id=unique(),
        rules=encode_rules(rules),
        bot_level=BOT_LEVEL_NORMAL,
        settings=NO_WAITING,
    )


async def live_matches(scene, count):
    """Each has two people, and waits for one of them."""
    settings = TableSettings(
        allow_spectators=True, bot_pace=timedelta(0), turn_clock=timedelta(minutes=10)
    )
    for _ in range(count):
        host, friend = await scene.guests(2)
        opening = room_pb2.OpenRoomRequest(
            rules=encode_rules(SHORT), settings=settings, public=True
        )
        room = (await scene.call(opening, host)).room
        await scene.call(room_pb2.JoinRoomRequest(code=room.code), friend)
        start = room_pb2.StartRoomRequest(room_id=room.room_id, fill_with_bots=BOT_LEVEL_NORMAL)
        await scene.call(start, host)
    request = play_pb2.ListLiveMatchesRequest()
    assert len((await scene.call(request)).matches) == count
    while True:
        yield Use(Actor(), [request], ["live"])


async def solo(scene, rules):
    while True:
        words = ["play", "--pace=0", *flags_of(rules)]
        yield Use(await scene.guest(), [solo_request(rules)], words)


async def matchmaking(scene, rules):
    """The last of four joins, and waits for the next matching pass."""
    words = ["play", "--ranked", *flags_of(rules)]
    while True:
        *others, player = await scene.guests(rules.seats)
        for other in others:
            await scene.call(matchmaking_pb2.JoinQueueRequest(rules=encode_rules(rules)), other)
        join = matchmaking_pb2.JoinQueueRequest(request_id=unique(), rules=encode_rules(rules))
        requests = [join, matchmaking_pb2.WatchQueueRequest()]
        yield Use(player, requests, words, until="STATE_MATCHED", printed="Deal 1")
