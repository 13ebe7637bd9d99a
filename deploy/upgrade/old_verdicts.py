"""Run by the last release: what each of its services makes of a match that this one stored.

It reads a `StartMatchRequest` and a `LogEntry` in hex, and prints the verdicts as JSON.
"""

import json
import sys

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.services.ranking.plays import plays_of
from trickhall.services.replay.rows import row_of
from trickhall.wire.events import UnreadableLog
from trickhall.wire.match import states_of
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_setup


def verdicts(request, entry):
    found = {"refusal": None, "quarantined": False}
    try:
        checked_setup(request.setup)
    except Refusal as refusal:
        found["refusal"] = str(refusal)
    try:
        list(states_of(entry.log.commits))
    except UnreadableLog:
        found["quarantined"] = True
    found["counted"] = any(play.tally or not play.unrated for play in plays_of(1, entry.ended))
    return found | {"unreadable": row_of(entry, ()).unreadable}


for line in sys.stdin:
    request, entry = map(bytes.fromhex, line.split())
    print(json.dumps(verdicts(StartMatchRequest.FromString(request), LogEntry.FromString(entry))))
