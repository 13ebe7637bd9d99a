"""Matches played by bots, logged as table would log them but with no times."""

from collections.abc import Sequence
from hashlib import sha256
from uuid import UUID

from trickhall import rules
from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import match_pb2
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.bots import Level, choose
from trickhall.matches.state import first_state, next_deal, with_next_deal
from trickhall.wire.events import MatchOpened, encode_event
from trickhall.wire.values import encode_rules

from .formats.transcript import match_of


def simulated_match(table: rules.Rules, levels: Sequence[Level], seed: int, number: int) -> Match:
    """The cards depend on `seed` and `number` alone, so that levels can be compared on them."""
    deal_seed = sha256(f"trickhall simulate {seed} {number}".encode()).digest()
    identity = sha256(f"{seed} {number} {table} {' '.join(levels)}".encode()).digest()
    setup = match_pb2.MatchSetup(
        match_id=str(UUID(bytes=identity[:16], version=4)),
        rules=encode_rules(table),
    )
    for level in levels:
        setup.seats.add(bot=match_pb2.BotLevel.Value(f"BOT_LEVEL_{level.name}"))
    opened = MatchOpened(setup, deal_seed, rules.RULES_VERSION)
    log = stored.MatchLog()
    step = next_deal(opened, first_state(opened))
    log.commits.add(version=1, events=[encode_event(opened), *map(encode_event, step.events)])

    bot_seed = int.from_bytes(identity[16:20])
    while not (state := step.state).places:
        seat, version = rules.seat_to_move(state), len(log.commits) + 1
        if seat is None:
            outcome: rules.Step | rules.Reason = rules.close_secret_turn(state)
        else:
            move = choose(rules.seat_view(state, seat), levels[seat], bot_seed + version)
            outcome = rules.decide(state, seat, move)
        assert isinstance(outcome, rules.Step)
        step = with_next_deal(opened, outcome)
        actor = match_pb2.ACTOR_UNSPECIFIED if seat is None else match_pb2.ACTOR_BOT
        log.commits.add(version=version, actor=actor, events=map(encode_event, step.events))
    return match_of(log)
