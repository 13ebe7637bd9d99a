"""Ended matches put straight into table's log, far faster than they could be played there."""

import random
from datetime import UTC, datetime
from functools import cache

from trickhall.api.events.v1.events_pb2 import LogEntry, MatchSummary, MatchVoided
from trickhall.api.game.v1 import match_pb2
from trickhall.rules import Match
from trickhall.wire.ids import new_id
from trickhall.wire.values import encode_rules, encode_score_line


@cache
def _played_at_random(rules, seed):
    match, chance = Match(rules, seed.to_bytes(32)), random.Random(seed)
    while match.turn is not None:
        match.play(chance.choice(match.legal))
    return MatchSummary(
        setup=match_pb2.MatchSetup(rules=encode_rules(rules)),
        places=match.state.places,
        sheet=map(encode_score_line, match.state.sheet),
    ).SerializeToString()


def ended(
    rules,
    seats,
    places=None,
    *,
    seed=0,
    at=None,
    absent=(),
    mode=match_pb2.MODE_MATCHMADE,
    ending=match_pb2.ENDING_FINISHED,
):
    """An entry with a real score sheet. Each of `seats` is a player's id or a bot's level."""
    entry = LogEntry()
    summary = entry.ended
    summary.ParseFromString(_played_at_random(rules, seed))
    summary.setup.match_id, summary.setup.mode, summary.ending = str(new_id()), mode, ending
    for who in seats:
        summary.setup.seats.add(**{"player_id" if isinstance(who, str) else "bot": who})
    summary.ended_at.FromDatetime(at or datetime.now(UTC))
    summary.absent_seats.extend(absent)
    if ending != match_pb2.ENDING_FINISHED:
        summary.places.clear()
    elif places:
        summary.places[:] = places
    return entry


def voiding(entry):
    return LogEntry(voided=MatchVoided(match_id=entry.ended.setup.match_id))


async def append(system, entries):
    """Returns the last sequence number. With no commits, the entries are of no use to replay."""
    ((last,),) = await system.sql(
        "table",
        """WITH head AS (
               UPDATE log_head SET sequence = sequence + cardinality($1::bytea[])
               RETURNING sequence
           ), added AS (
               INSERT INTO entries SELECT sequence - cardinality($1) + number, body
               FROM head, unnest($1) WITH ORDINALITY AS new (body, number)
           )
           SELECT sequence FROM head""",
        [entry.SerializeToString() for entry in entries],
    )
    return last
