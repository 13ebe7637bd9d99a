"""Ended matches put straight into table's log, far faster than they could be played there."""

import random
from datetime import UTC, datetime, timedelta
from functools import cache

from trickhall.api.events.v1.events_pb2 import LogEntry, MatchSummary, MatchVoided
from trickhall.api.game.v1 import match_pb2
from trickhall.matches.results import POLICY, make_official
from trickhall.rules import Game, Match, Rules
from trickhall.wire.ids import new_id
from trickhall.wire.values import encode_rules, encode_score_line

MOVES, MOVES_A_DEAL = 40, 5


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
    policy=POLICY,
    own_moves=None,
):
    """An entry with a real score sheet. Each of `seats` is a player's id or a bot's level.

    `places` are those at the table. `own_moves` is by seat, out of `MOVES`; someone who is absent
    made none, and the others all. Under policy 1 the entry is as the first release wrote it.
    """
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
    if policy > 1:
        make_official(summary)
        summary.policy = policy
        for seat, outcome in enumerate(summary.outcomes):
            usual = MOVES if outcome.fate == match_pb2.FATE_FINISHED else 0
            outcome.moves, outcome.own_moves = MOVES, (own_moves or {}).get(seat, usual)
    return entry


def forfeited(rules, seats, absent, *, deals=0, fate=match_pb2.FATE_LEFT, **options):
    """A rated match that the absent gave up after so many deals, in which everyone moved."""
    entry = ended(rules, seats, [1] * len(seats), absent=absent, **options)
    summary = entry.ended
    summary.ending, summary.reason = match_pb2.ENDING_ABANDONED, match_pb2.END_REASON_FORFEIT
    del summary.table_places[:], summary.sheet[deals:]
    for seat, outcome in enumerate(summary.outcomes):
        outcome.moves = outcome.own_moves = MOVES_A_DEAL * deals
        if seat in absent:
            outcome.fate = fate
    return entry


def voiding(entry, reason=None, at=None):
    match_id, at = entry.ended.setup.match_id, at or entry.ended.ended_at
    return LogEntry(voided=MatchVoided(match_id=match_id, reason=reason, at=at))


def random_log(chance, players, matches=200, voidings=0, policies=(1, POLICY, POLICY)):
    """Matches of every sort over a turn of the season, with clocks that disagree."""
    log, at = [], datetime(2030, 3, 24, tzinfo=UTC)
    shapes = [Rules(Game.TRICK_CALL, 2), Rules(Game.TRICK_CALL, 4)]
    shapes += [Rules(Game.DEBERC, 3), Rules(Game.DEBERC, 4)]
    while len(log) < matches:
        rules = chance.choice(shapes)
        seats = chance.sample([*players, *[match_pb2.BOT_LEVEL_EXPERT] * 3], rules.seats)
        people = [seat for seat, who in enumerate(seats) if who in players]
        at += timedelta(hours=chance.uniform(-4, 7))
        absent = [seat for seat in people[1:] if chance.random() < 0.1]
        options = {"seed": chance.randrange(4), "at": at, "policy": chance.choice(policies)}
        deserted = {seat % rules.sides for seat in absent} - {
            seat % rules.sides for seat in people if seat not in absent
        }
        if deserted and options["policy"] > 1 and chance.random() < 0.5:
            log.append(forfeited(rules, seats, absent, deals=chance.randrange(3), **options))
        elif people:
            options |= {
                "mode": chance.choices([match_pb2.MODE_MATCHMADE, match_pb2.MODE_PRIVATE], [5, 1])[
                    0
                ],
                "ending": chance.choices([1, 2, 3], [20, 1, 1])[0],
                "own_moves": {seat: 3 for seat in people if chance.random() < 0.05},
            }
            log.append(ended(rules, seats, absent=absent, **options))
    for entry in chance.choices(log, k=voidings):
        log.insert(chance.randint(log.index(entry) + 1, len(log)), voiding(entry))
    for sequence, entry in enumerate(log, 1):
        entry.sequence = sequence
    return log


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
           ), known AS (
               INSERT INTO matches (match_id, has_clock, sequence)
               SELECT id, true, sequence - cardinality($1) + number
               FROM head, unnest($2::uuid[]) WITH ORDINALITY AS new (id, number)
               WHERE id IS NOT NULL
           )
           SELECT sequence FROM head""",
        [entry.SerializeToString() for entry in entries],
        [entry.ended.setup.match_id or None for entry in entries],
    )
    return last
