"""Whole matches in virtual time, judged by table's own referee, with people who follow plans."""

import random
from dataclasses import dataclass, field
from uuid import UUID

from trickhall.api.events.v1.events_pb2 import MatchLog
from trickhall.api.game.v1 import match_pb2
from trickhall.matches.results import is_contested, result_of
from trickhall.rules import Phase, legal_moves, seat_to_move
from trickhall.services.table.match import absences, referee
from trickhall.services.table.match.patience import Patience
from trickhall.wire.events import encode_commit
from trickhall.wire.setup import checked_settings
from trickhall.wire.values import encode_rules

TURN, TO_JOIN, GRACE = 20, 30, 60
START_MS = 1_800_000_000_000


def player(seat):
    return str(UUID(int=seat + 1))


def setup_of(rules, people, mode=match_pb2.MODE_MATCHMADE, number=0):
    """`people` are seats. Seat 0 leads."""
    setup = match_pb2.MatchSetup(
        match_id=str(UUID(int=1000 + number)),
        rules=encode_rules(rules),
        settings=checked_settings(match_pb2.TableSettings()),
        mode=mode,
        first_dealer=rules.seats - 1,
    )
    for seat in range(rules.seats):
        who = {"player_id": player(seat)} if seat in people else {"bot": match_pb2.BOT_LEVEL_NORMAL}
        setup.seats.add(**who)
    if is_contested(setup):
        setup.away_grace.FromSeconds(GRACE)
    return setup


@dataclass
class Life:
    """`plans` holds (second, seat, deed). Anyone who is awake and on turn moves within a second.

    The deeds: "play" joins or returns and is awake, "peek" does so and is not, "doze", "leave".
    """

    setup: match_pb2.MatchSetup
    plans: list
    seed: int = 0
    awake: set = field(default_factory=set)
    states: list = field(default_factory=list)
    now: int = 0

    def __post_init__(self):
        self._turn_began = self._turn = 0
        self._commit(referee.open_match(self.setup, self.seed.to_bytes(32)))
        self._patience = Patience(self.state, 0, TO_JOIN, GRACE)
        while not self.state.ending:
            for second, seat, deed in self.plans:
                if second == self.now:
                    self._do(seat, deed)
            self._apply(self._patience.run_out(self.state, self.now))
            if not self.state.ending and not absences.is_deserted(self.state):
                self._move()
            self.now += 1
            assert self.now < 10_000, "the match never ends"

    @property
    def state(self):
        return self.states[-1]

    @property
    def result(self):
        return result_of(self.state)

    @property
    def fates(self):
        names = (match_pb2.Fate.Name(outcome.fate) for outcome in self.result.outcomes)
        return [name.removeprefix("FATE_").lower() for name in names]

    @property
    def log(self):
        return MatchLog(commits=[encode_commit(state.last) for state in self.states])

    def _do(self, seat, deed):
        self.awake.discard(seat)
        if deed != "doze":
            self._patience.arrived(seat)
            decide = absences.leave if deed == "leave" else absences.reclaim
            self._apply(decide(self.state, seat))
        if deed == "play":
            self.awake.add(seat)

    def _move(self):
        state, seat = self.state, seat_to_move(self.state.game)
        if state.turn_id != self._turn:
            self._turn, self._turn_began = state.turn_id, self.now
        if seat is not None and (referee.is_bot(state, seat) or seat in self.awake):
            actor = match_pb2.ACTOR_BOT if referee.is_bot(state, seat) else match_pb2.ACTOR_PERSON
            # The same position gets the same move, whoever makes it.
            chance = random.Random(f"{self.seed} {state.game.deal} {state.game.hands}")
            move = chance.choice(legal_moves(state.game, seat))
            self._commit(referee.make_move(state, seat, move, actor))
        elif (
            state.game.deal.phase is Phase.SEVEN
            or self.now >= max(self._turn_began, TO_JOIN) + TURN
        ):
            self._commit(referee.time_out(state))

    def _apply(self, events):
        if events:
            self._commit(referee.Decision(events))

    def _commit(self, decision):
        before = self.state if self.states else None
        self.states.append(referee.enact(before, decision, START_MS + self.now * 1000))
        if before:
            self._patience.follow(self.state, self.now)
