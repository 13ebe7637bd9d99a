import pytest

from simulator import checker
from simulator.checker import Breach
from simulator.faults import FAULTS
from simulator.sabotage import SABOTAGES
from simulator.world import simulate

BROKEN_BY = {
    "confirm_before_commit": checker.KEPT,
    "call_a_retry_stale": checker.ONCE,
    "trust_a_deposed_owners_memory": checker.KEPT,
    "show_a_neighbours_hand": checker.SECRET,
    "give_no_time_to_reconnect": checker.ON_TIME,
    "overlook_a_lost_batch": checker.TOLD,
    "let_a_leaver_keep_their_place": checker.FAIR,
    "wait_for_ever_at_an_empty_table": checker.OUTLIVES,
}
SLOW_TO_SHOW = (
    "trust_a_deposed_owners_memory",
    "let_a_leaver_keep_their_place",
    "wait_for_ever_at_an_empty_table",
)


def test_every_promise_holds_through_three_thousand_faults():
    reports = [simulate(seed, 1000) for seed in range(3)]

    struck = {name for report in reports for name in report.faults}
    assert struck == {fault.__name__ for fault in FAULTS}
    assert sum(report.moves for report in reports) > 2000


def test_a_seed_replays_exactly():
    first, again, other = (simulate(seed, 150) for seed in (7, 7, 8))

    assert first == again
    assert first.digest != other.digest


@pytest.mark.parametrize(
    "bug",
    [pytest.param(bug, marks=[pytest.mark.long] * (bug in SLOW_TO_SHOW)) for bug in SABOTAGES],
)
def test_a_planted_bug_is_found(bug):
    with pytest.raises(Breach) as caught, SABOTAGES[bug]():
        for seed in range(40):
            simulate(seed, 1000)

    assert caught.value.promise == BROKEN_BY[bug]
