"""How long faults held up play, as the players saw it."""

from bisect import bisect_right
from collections import defaultdict
from uuid import UUID

from trickhall.api.game.v1.game_pb2 import MOVE_KIND_KEEP
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.services.table.cluster.owner import shard_of


def resumptions(testimonies, kills):
    """For each kill and each match of the dead owner: seconds until every seat heard the new one.

    A new owner greets each stream with the turn as it stands, from which play goes on. What was
    heard before the dead owner's lease ended was only on its way, and does not count.
    """
    heard = defaultdict(lambda: defaultdict(list))
    for testimony in testimonies:
        heard[testimony.match_id][testimony.seat] += [at for at, _ in testimony.updates]
    seconds = []
    for match_id, seats in heard.items():
        timelines = [sorted(times) for times in seats.values()]
        for kill in kills:
            after = kill.ended
            live = all(times and times[0] < kill.began and times[-1] > after for times in timelines)
            if live and shard_of(UUID(match_id)) in kill.shards:
                seconds.append(max(t[bisect_right(t, after)] for t in timelines) - kill.began)
    return seconds


def pauses(testimonies, restarts):
    """For each restart and each match: the longest that a move took to reach all its seats."""
    longest = defaultdict(float)
    for match_id, sent, reached in _journeys(testimonies):
        for restart in restarts:
            if restart.began <= sent <= restart.ended:
                longest[match_id, restart] = max(longest[match_id, restart], reached - sent)
    return list(longest.values())


def waits_after(testimonies, outages):
    """For each outage and each match: the longest that a move still waited once it was over."""
    longest = defaultdict(float)
    for match_id, sent, reached in _journeys(testimonies):
        for outage in outages:
            if reached > outage.over and sent < outage.recovered:
                waited = reached - max(sent, outage.over)
                longest[match_id, outage] = max(longest[match_id, outage], waited)
    return list(longest.values())


def _journeys(testimonies):
    """Each move's match, when it was sent, and when it had reached all the seats.

    Someone who had not yet been told of their seat was waiting for the lobby, not for the move.
    """
    sent, arrived, seated = {}, defaultdict(dict), {}
    for testimony in testimonies:
        place = testimony.match_id, testimony.seat
        seated[place] = min(testimony.opened, seated.get(place, testimony.opened))
        for at, _, command, version in testimony.confirmations:
            # A keep waits for the seven's window by design.
            if command.move.kind != MOVE_KIND_KEEP:
                sent.setdefault((testimony.match_id, version), at)
        for at, data in testimony.updates:
            seats = arrived[testimony.match_id, Update.FromString(data).version]
            seats[testimony.seat] = min(at, seats.get(testimony.seat, at))
    for (match_id, version), at in sent.items():
        seats = arrived[match_id, version]
        heard = (seats[seat] for seat in seats if seated[match_id, seat] <= at)
        yield match_id, at, max(heard, default=at)
