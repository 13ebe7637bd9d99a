"""One machine on a bench: inputs go in at chosen times, and what each link is told is kept."""

import math
from collections import defaultdict
from types import SimpleNamespace

from tests.table.wire_level import command
from trickhall.api.events.v1.events_pb2 import Commit
from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.api.table.v1.table_pb2 import PlayResponse
from trickhall.rules import parse_move
from trickhall.services.table.match import signals
from trickhall.services.table.match.history import History
from trickhall.services.table.match.machine import Machine
from trickhall.services.table.match.opening import first_commits
from trickhall.wire.events import encode_commit

WAITS = SimpleNamespace(
    reconnect_grace=30, join_seconds=30, away_grace=60, heartbeat_seconds=10, idle_seconds=60
)


class Bench:
    """A link is any name. Commits are stored at once, unless `is_storing` is cleared."""

    def __init__(self, setup, deals=(), moves=(), seed=bytes(32)):
        self.setup = setup
        commits = first_commits(setup, seed, tuple(deals), list(map(parse_move, moves)), 0)
        self.bodies = [encode_commit(commit).SerializeToString() for commit in commits]
        self.now, self.is_storing = 0.0, True
        self.heard, self.closed = defaultdict(list), {}
        self.load()

    def load(self):
        """As a new owner would."""
        self.machine = Machine(History(list(self.bodies)), WAITS, self._moment)
        self.appending = self.question = self.alarm = None
        self.is_dropped = False
        self.feed(signals.Ticked(None))

    @property
    def state(self):
        return self.machine.state

    @property
    def actors(self):
        """Who made each stored move."""
        commits = map(Commit.FromString, self.bodies)
        names = (match_pb2.Actor.Name(commit.actor) for commit in commits if commit.actor)
        return [name.removeprefix("ACTOR_").lower() for name in names]

    def attach(self, link, seat, purpose="play", *commands, after_version=0):
        attach = relay.Attach(
            player_id="someone else" if seat is None else self.setup.seats[seat].player_id,
            purpose=relay.Purpose.Value(f"PURPOSE_{purpose.upper()}"),
            after_version=after_version,
            commands=[command(*each) for each in commands],
        )
        self.feed(signals.Attached(link, attach))

    def send(self, link, *parts):
        self.feed(signals.Commanded(link, command(*parts)))

    def answer_for_bot(self, move):
        turn_id, self.question = self.question.state.turn_id, None
        self.feed(signals.BotAnswered(turn_id, parse_move(move), match_pb2.ACTOR_BOT))

    def wait(self, seconds, *, healthy=True, lagging=(), lobby_away_until=-math.inf):
        """Ticks four times a second."""
        for _ in range(round(seconds * 4)):
            self.now += 0.25
            if self.machine.quiet_until() <= self.now:
                healthy_at, away_at = self.now if healthy else None, min(self.now, lobby_away_until)
                self.feed(signals.Ticked(healthy_at, lagging, lobby_away_at=away_at))

    def ring(self):
        """Lets the time come that the match asked to be woken at."""
        moment, self.alarm = self.alarm, None
        self.now = max(self.now, moment)
        self.feed(signals.Woken(moment))

    def store(self):
        self.bodies.append(self.appending.body)
        self.appending = None
        self.feed(signals.Stored())

    def answers(self, link):
        """The version of each confirmation, or the reason of each refusal."""
        found = (each.confirmation.version or each.refusal.reason for each in self.heard[link])
        return [answer for answer in found if answer]

    def feed(self, happened):
        for effect in self.machine.step(happened, self._moment):
            match effect:
                case signals.Append():
                    assert self.appending is None, "two commits are in flight"
                    self.appending = effect
                case signals.Tell(link, response):
                    assert link not in self.closed
                    self.heard[link].append(PlayResponse.FromString(response))
                case signals.Close(link, refusal):
                    self.closed[link] = refusal and refusal.reason
                case signals.AskBot(seat=seat):
                    self.question = None if seat is None else effect
                case signals.WakeAt(moment):
                    self.alarm = moment
                case signals.Drop():
                    self.is_dropped = True
        if self.appending and self.is_storing:
            self.store()

    @property
    def _moment(self):
        return signals.Now(self.now, round(self.now * 1000))
