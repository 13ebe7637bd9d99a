"""How long faults held up play, as the players saw it."""

from bisect import bisect_right
from collections import defaultdict
from uuid import UUID

from trickhall.api.game.v1.game_pb2 import MOVE_KIND_KEEP
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.services.table.owner import shard_of

# Messages already on their way when an owner dies show nothing about its successor.
IN_FLIGHT_SECONDS = 0.5


def resumptions(testimonies, kills):
    """For each kill and each match of the dead owner: seconds until every seat heard the new one.

    A new owner greets each stream with the turn as it stands, from which play goes on.
    """
    heard = defaultdict(lambda: defaultdict(list))
    for testimony in testimonies:
        heard[testimony.match_id][testimony.seat] += [at for at, _ in testimony.updates]
    seconds = []
    for match_id, seats in heard.items():
        timelines = [sorted(times) for times in seats.values()]
        for kill in kills:
            after = kill.began + IN_FLIGHT_SECONDS
            live = all(times and times[0] < kill.began and times[-1] > after for times in timelines)
            if live and shard_of(UUID(match_id)) in kill.shards:
                seconds.append(max(t[bisect_right(t, after)] for t in timelines) - kill.began)
    return seconds


def pauses(testimonies, restarts):
    """For each restart and each match: the longest that a move took to reach all its seats."""
    sent, arrived = {}, defaultdict(dict)
    for testimony in testimonies:
        for at, _, command, version in testimony.confirmations:
            # A keep waits for the seven's window by design.
            if command.move.kind != MOVE_KIND_KEEP:
                sent.setdefault((testimony.match_id, version), at)
        for at, data in testimony.updates:
            seats = arrived[testimony.match_id, Update.FromString(data).version]
            seats[testimony.seat] = min(at, seats.get(testimony.seat, at))
    longest = defaultdict(float)
    for (match_id, version), at in sent.items():
        reached = max(arrived[match_id, version].values(), default=at)
        for restart in restarts:
            if restart.began <= at <= restart.ended:
                longest[match_id, restart] = max(longest[match_id, restart], reached - at)
    return list(longest.values())
