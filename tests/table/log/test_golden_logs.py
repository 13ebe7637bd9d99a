from pathlib import Path

import pytest

from harness.tables import Person, Table
from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.matches.results import make_official, summary_of
from trickhall.matches.state import states_of
from trickhall.matches.views import update_for
from trickhall.rules.records import judge_record, record_of
from trickhall.runtime.tokens import Role
from trickhall.wire.packing import unpack_log
from trickhall.wire.sealing import unsealed

GOLDEN = Path(__file__).parent / "golden"
RESULTS = {
    "trick_call-1": {"versions": 179, "totals": (-27, -18, 9, -6), "places": (4, 3, 1, 2)},
    "deberc-1": {"versions": 330, "totals": (303, 12, 1003), "places": (2, 3, 1)},
    "trick_call-2": {"versions": 49, "totals": (20, 41, 31), "places": (3, 1, 2)},
    "deberc-2": {"versions": 34, "totals": (0, 162, 0, 162), "places": (2, 1, 2, 1)},
    "trick_call-3": {"versions": 28, "totals": (-6, 4, -2), "places": (3, 1, 2)},
    "deberc-3": {"versions": 21, "totals": (24, 134), "places": (2, 1)},
}


def stored(name):
    return (GOLDEN / f"{name}.entry").read_bytes(), (GOLDEN / f"{name}.log").read_bytes()


@pytest.mark.parametrize("name", RESULTS)
def test_a_golden_log_replays_to_its_result(name):
    entry, log = stored(name)

    states = list(states_of(unpack_log(log).commits))

    final = states[-1]
    found = {"versions": final.version, "totals": final.game.totals, "places": final.game.places}
    assert found == RESULTS[name]
    summary = LogEntry.FromString(entry).ended
    make_official(summary)
    assert summary_of(final) == summary
    record = record_of(final.game.rules, [event for s in states for event in s.last.events])
    assert judge_record(record).state.sheet == final.game.sheet
    cells = [score for line in update_for(None, final, None).view.sheet for score in line.seats]
    assert [sum(part.points for part in each.parts) for each in cells] == [c.change for c in cells]


def test_a_golden_sealed_log_opens_with_its_key():
    entry, log = stored("sealed-3")
    *_, final = states_of(unsealed(unpack_log(log), bytes(32)).commits)
    summary = LogEntry.FromString(entry).ended
    make_official(summary)
    assert summary_of(final) == summary


async def test_table_opens_golden_logs_whole_and_plays_on_from_the_middle(own_system):
    await own_system.start("table")
    for name, expected in RESULTS.items():
        entry, log = stored(name)
        setup = LogEntry.FromString(entry).ended.setup
        people = []
        for player_id in filter(None, (seat.player_id for seat in setup.seats)):
            token = own_system.token(Role.PLAYER, player_id)
            people.append(Person(player_id, token, own_system.connect(token)))
        table = Table(setup.match_id, people)

        await own_system.sql(
            "table",
            "INSERT INTO matches VALUES ($1, true, append_entry($2, $3))",
            table.id,
            entry,
            log,
        )
        view, *_ = await table.play_out()
        assert tuple(view.totals) == expected["totals"]

        await own_system.sql(
            "table", "UPDATE matches SET sequence = NULL WHERE match_id = $1", table.id
        )
        middle = min(100, expected["versions"] // 2)
        bodies = [commit.SerializeToString() for commit in unpack_log(log).commits[:middle]]
        await own_system.sql(
            "table",
            """INSERT INTO commits SELECT $1, version, body
               FROM unnest($2::bytea[]) WITH ORDINALITY AS stored (body, version)""",
            table.id,
            bodies,
        )
        replayed, *_ = await table.play_out()
        scored = list(states_of(unpack_log(log).commits[:middle]))[-1].game.sheet
        assert replayed.sheet[: len(scored)] == view.sheet[: len(scored)]
        assert replayed.result.places
