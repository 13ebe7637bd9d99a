"""What is read of ended matches: lists, seasons, replays, links and exports."""

from itertools import cycle
from math import ceil
from typing import NamedTuple

from harness.past_matches import NEW_YEAR_MS, past_match
from harness.system import eventually
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.api.lobby.v1.data_pb2 import ExportDataRequest
from trickhall.api.ranking.v1 import ranking_pb2
from trickhall.api.replay.v1 import replay_pb2
from trickhall.api.replay.v1.results_pb2 import FollowResultsRequest
from trickhall.services.replay.announcing.stream import BATCH, BATCH_WITH_LOGS
from trickhall.wire.values import GAMES

from .scene import LONG, NAMES, SHORT
from .ways import Actor, Use

ARCHIVED = {SHORT: 10, LONG: 100}
SEASON, SEASON_MS = "2026-Q1", 91 * 86_400_000


class Past(NamedTuple):
    regular: Actor
    """Who has played in every match."""
    stranger: Actor
    """Who has played in one."""
    match_ids: dict


def rows():
    for size, rules in ((25, SHORT), (200, LONG)):
        yield f"Ranking list of {size}", ranking_list, rules, size
    yield "A season's final list of 200", ranking_list, LONG, 200, SEASON
    yield f"List of {ARCHIVED[SHORT]} seasons", seasons
    for size in (20, 100):
        yield f"History page of {size}", history, size
    yield "Make a share link", share
    for name, feature in (
        ("Replay", replay),
        ("Open a share link", open_link),
        ("Export of {}", export),
    ):
        for rules, game in NAMES.items():
            yield f"{name.format(ARCHIVED[rules])}, {game}", feature, rules
    yield f"Stream of {ARCHIVED[LONG]} results", results, False
    yield f"Stream of {ARCHIVED[LONG]} results with their logs", results, True
    yield "Export of one's data, with 1 match", own_data, "stranger"
    yield f"Export of one's data, with {sum(ARCHIVED.values())} matches", own_data, "regular"


async def past(scene):
    """The long matches are all of `SEASON`, and each short one is of a season before it."""
    regular, match_ids = await scene.guest(), {}
    for rules, count in ARCHIVED.items():
        entries = []
        for number in range(count):
            others = await scene.guests(rules.seats - 1)
            people = [each.id for each in (regular, *others)]
            at = NEW_YEAR_MS - (count - number) * SEASON_MS * (rules == SHORT)
            entries.append(
                past_match(rules, people, mode=MODE_MATCHMADE, ended_ms=at, number=number)
            )
        match_ids[rules] = await scene.archive(entries)

    async def is_closed():
        request = ranking_pb2.ListSeasonsRequest(ladder=_ladder(LONG))
        listed = (await scene.call(request)).past
        return listed and listed[0].total_players > ARCHIVED[LONG] * (LONG.seats - 1)

    await eventually(is_closed, 60)
    return Past(regular, others[0], match_ids)


async def ranking_list(scene, rules, size, season=""):
    await scene.once(past)
    request = ranking_pb2.GetLeaderboardRequest(
        ladder=_ladder(rules), page_size=size, season=season
    )
    words = ["leaderboard", "--game", rules.game, "--seats", rules.seats, "--limit", size]
    while True:
        yield Use(Actor(), [request], words + ["--season", season] * bool(season))


async def seasons(scene):
    await scene.once(past)
    words = ["seasons", "--game", SHORT.game, "--seats", SHORT.seats]
    while True:
        yield Use(Actor(), [ranking_pb2.ListSeasonsRequest(ladder=_ladder(SHORT))], words)


async def history(scene, size):
    regular = (await scene.once(past)).regular
    wanted = replay_pb2.MatchFilter(player_id=regular.id)
    request = replay_pb2.ListMatchesRequest(filter=wanted, page_size=size)
    while True:
        yield Use(regular, [request], ["replay", "list", "--mine", "--limit", size])


async def replay(scene, rules):
    viewpoint = replay_pb2.Viewpoint(seat=0, open_cards=True)
    for match_id in cycle((await scene.once(past)).match_ids[rules]):
        request = replay_pb2.GetReplayRequest(match_id=match_id, viewpoint=viewpoint)
        yield Use(scene.staff(), [request], ["replay", "show", match_id])


async def share(scene):
    regular, _, match_ids = await scene.once(past)
    for match_id in cycle(match_ids[LONG]):
        request = replay_pb2.ShareMatchRequest(match_id=match_id)
        yield Use(regular, [request], ["replay", "share", match_id])


async def open_link(scene, rules):
    regular, _, match_ids = await scene.once(past)
    for match_id in cycle(match_ids[rules]):
        made = await scene.call(replay_pb2.ShareMatchRequest(match_id=match_id), regular)
        request = replay_pb2.GetSharedReplayRequest(code=made.share.code)
        yield Use(await scene.guest(), [request], ["replay", "open", request.code])


async def export(scene, rules):
    wanted, flags = await _filter(scene, rules)
    while True:
        yield Use(scene.staff(), [replay_pb2.ExportMatchesRequest(filter=wanted)], flags)


async def results(scene, with_logs):
    """From the stream's beginning, until it has caught up."""
    wanted, words = await _filter(scene, LONG)
    request = FollowResultsRequest(filter=wanted, with_logs=with_logs)
    words += ["--follow", "--format", "records" if with_logs else "results"]
    responses = 1 + ceil(ARCHIVED[LONG] / (BATCH_WITH_LOGS if with_logs else BATCH))
    last = (await scene.once(past)).match_ids[LONG][-1]
    await scene.call(request, scene.staff(), until=last)
    while True:
        yield Use(scene.staff(), [request], words, until=responses, printed=last)


async def own_data(scene, who):
    player = getattr(await scene.once(past), who)
    while True:
        yield Use(player, [ExportDataRequest()], ["profile", "export"])


async def _filter(scene, rules):
    """The regular's matches of a game, and the command that exports them."""
    player_id = (await scene.once(past)).regular.id
    words = ["replay", "export", "--player", player_id, "--game", rules.game, "--out", "-"]
    return replay_pb2.MatchFilter(player_id=player_id, game=GAMES[rules.game]), words


def _ladder(rules):
    return ranking_pb2.Ladder(game=GAMES[rules.game], seats=rules.seats)
