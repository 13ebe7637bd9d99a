"""Ended matches put straight into table's log, when many are needed or a time must be chosen."""

import random
from functools import cache

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.game.v1 import match_pb2
from trickhall.bots import Level
from trickhall.services.replay.formats.transcript import match_of
from trickhall.services.replay.simulation import simulated_match
from trickhall.wire.events import timestamp
from trickhall.wire.ids import new_id
from trickhall.wire.packing import pack_log
from trickhall.wire.setup import checked_settings

NEW_YEAR_MS = 1_767_225_600_000  # 2026-01-01T00:00:00Z


@cache
def _played(rules, number, first_seat):
    levels = [first_seat, *[Level.EASY] * (rules.seats - 1)]
    return simulated_match(rules, levels, 0, number).log.SerializeToString()


def past_match(
    rules,
    people=None,
    *,
    mode=match_pb2.MODE_PUBLIC,
    ended_ms=NEW_YEAR_MS,
    number=0,
    first_seat=Level.EASY,
):
    """A log entry as people thinking for some seconds would leave it. `number` picks the cards."""
    entry, chance = LogEntry(), random.Random(number)
    entry.log.ParseFromString(_played(rules, number, first_seat))
    setup = entry.log.commits[0].events[0].match_opened.setup
    setup.match_id, setup.mode = str(new_id()), mode
    setup.settings.CopyFrom(checked_settings(setup.settings))
    people = [*(people or ())]
    for occupant in setup.seats:
        occupant.player_id = people.pop(0) if people else str(new_id())
    for commit in reversed(entry.log.commits):
        commit.at.CopyFrom(timestamp(ended_ms))
        ended_ms -= chance.randrange(400, 6000)
        if commit.actor:
            commit.actor, commit.command_digest = match_pb2.ACTOR_PERSON, chance.getrandbits(32)
    entry.ended.CopyFrom(match_of(entry.log).summary)
    return entry


async def append_to_log(system, entries):
    """Stores them as table does. Returns their match ids; followers find them within seconds."""
    ids = [entry.ended.setup.match_id for entry in entries]
    await system.sql(
        "table",
        """INSERT INTO matches (match_id, has_clock, sequence)
           SELECT id, true, append_entry(body, log)
           FROM unnest($1::uuid[], $2::bytea[], $3::bytea[]) AS ended (id, body, log)""",
        ids,
        [LogEntry(ended=entry.ended).SerializeToString() for entry in entries],
        [pack_log(entry.log) for entry in entries],
    )
    return ids
