import time
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from tests.matches.lives import setup_of
from tests.table.match.bench import WAITS, Bench
from tests.table.wire_level import command, dealt
from trickhall.api.events.v1.events_pb2 import Commit
from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.rules import Game, Rules
from trickhall.services.table.front_door import FrontDoor
from trickhall.services.table.match.history import History
from trickhall.services.table.shell import LiveMatch, Surroundings
from trickhall.wire.ids import new_id

WHAT_COMES_NEXT = {
    "the window ends": lambda match, link, due: [work() for work in due],
    "the clock runs out": lambda match, link, due: match.tick(time.monotonic() + 3600),
    "its stream closes": lambda match, link, due: link.close(),
}


@pytest.mark.parametrize("event", WHAT_COMES_NEXT)
def test_a_move_that_waits_for_the_writer_comes_before_whatever_happens_next(event):
    setup = setup_of(Rules(Game.TRICK_CALL, 2), range(2), match_pb2.MODE_PRIVATE)
    writes = SimpleQueue()
    writer = SimpleNamespace(after_window=[], append=writes.put_nowait)
    doors = FrontDoor(), FrontDoor()
    around = Surroundings(writer, None, WAITS, lambda: True, *doors, lambda _: None)
    match = LiveMatch(new_id(), 1, History(Bench(setup, [dealt("AH", "JC")]).bodies), around)
    listener = SimpleNamespace(hear=lambda *_: None, reachable_since=lambda _: True)
    attach = relay.Attach(player_id=setup.seats[0].player_id, purpose=relay.PURPOSE_PLAY)
    link = match.attach(attach, listener)

    link.send(command(1, "bid 1"))
    assert writes.empty()
    WHAT_COMES_NEXT[event](match, link, writer.after_window)

    commit = Commit.FromString(writes.get_nowait().body)
    assert (commit.actor, commit.events[0].bid_made.bid) == (match_pb2.ACTOR_PERSON, 1)
    assert writes.empty()
