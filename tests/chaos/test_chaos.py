import asyncio

import pytest

from chaos import checker, players, tournaments
from chaos.faults import WEIGHTS, Outage
from chaos.pauses import waits_after
from chaos.recovery import GIVE_UP_SECONDS
from chaos.sabotage import SABOTAGES
from chaos.times import timings
from chaos.trial import Plan, running
from tests.table.log.test_golden_logs import GOLDEN
from trickhall.api.game.v1.match_pb2 import FATE_LEFT, MatchSetup, Occupant
from trickhall.api.lobby.v1 import tournament_pb2
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.services.table.log.store import unpack_log
from trickhall.wire.ids import new_id

SHORT = {"think": 0.2, "targets": (0,), "share_processes": True, "outage_seconds": 2}
SLOW_FAULTS = [
    *("fail_over", "fill_disk", "saturate_table"),
    *("silence_postgres", "silence_nats", "silence_services"),
]
QUICK_FAULTS = [kind for kind in WEIGHTS if kind not in SLOW_FAULTS]


@pytest.mark.long
@pytest.mark.timeout(480)
@pytest.mark.parametrize("kinds", [QUICK_FAULTS, SLOW_FAULTS], ids=["quick", "slow"])
async def test_every_promise_holds_through_every_kind_of_fault(tmp_path, kinds):
    small_disk = "fill_disk" in kinds
    plan = Plan(2, tables=16, turn_clock=4, database_seconds=4.2, small_disk=small_disk, **SHORT)

    async with running(tmp_path, plan) as trial:
        await trial.inject(trial.faults.inject(len(kinds), print, kinds))
        entries, breaches = await checker.check(trial.system, trial.crowd)

    faults = trial.faults
    assert breaches + trial.breaches_by_servers() == []
    assert len(faults.counts) == len(kinds)
    assert len(entries) >= plan.tables and trial.crowd.tournaments
    transports = {t.transport for t in trial.crowd.testimonies if t.confirmations}
    assert transports == set(players.TRANSPORTS)
    # Only `make chaos`, on a quiet machine, holds them to their limits.
    assert any(timing.seconds for timing in timings(trial.crowd.testimonies, faults))
    assert [each for each in faults.outages if each.recovered > each.over + GIVE_UP_SECONDS] == []


@pytest.mark.long
@pytest.mark.timeout(480)
async def test_the_checker_catches_a_product_that_is_broken_on_purpose(tmp_path):
    plan = Plan(tables=12, turn_clock=1, small_disk=False, sabotage=tuple(SABOTAGES), **SHORT)

    async with running(tmp_path, plan) as trial:
        system = trial.system

        async def faults():
            await trial.site.without_nats(seconds=2.5)
            await trial.faults.settled()
            # The moves confirmed while the database is down die with the replicas.
            await system.postgres.stop()
            await asyncio.sleep(1)
            await asyncio.gather(*(table.kill() for table in trial.faults.tables))
            await system.postgres.start()
            for table in trial.faults.tables:
                table.program = ["trickhall"]
            await asyncio.gather(*(table.start() for table in trial.faults.tables))

        await trial.inject(faults())
        # A result counted twice, a seat never released, and a player blamed for an outage.
        await checker.wait_for_projections(system)
        await system.sql("ranking", "UPDATE standings_v2 SET matches = matches + 1")
        await strand(system, trial.crowd.clients[0].player_id)
        await system.sql(
            "lobby",
            "INSERT INTO strikes (player_id, match_id, fate) SELECT id, $1, $2 FROM players",
            *(new_id(), FATE_LEFT),
        )
        _, breaches = await checker.check(system, trial.crowd, release_seconds=0)

    expected = set(checker.PROMISES) - {checker.GAPLESS, checker.LEGAL, *tournaments.PROMISES}
    assert {promise for promise, _ in breaches} >= expected


async def strand(system, player_id):
    setup = MatchSetup(match_id=str(new_id()), seats=[Occupant(player_id=player_id)])
    await system.sql(
        "lobby",
        "INSERT INTO matches (id, setup, people, started) VALUES ($1, $2, $3, true)",
        *(setup.match_id, setup.SerializeToString(), [player_id]),
    )


def test_the_checker_catches_a_gap_and_an_illegal_move_in_a_log():
    commits = list(unpack_log((GOLDEN / "trick_call-1.log").read_bytes()).commits)
    assert list(checker.check_match(commits, [])) == []

    with_a_gap = commits[:5] + commits[6:]
    next(c for c in commits if c.events[0].HasField("bid_made")).events[0].bid_made.bid = 5

    assert [promise for promise, _ in checker.check_match(with_a_gap, [])] == [checker.GAPLESS]
    assert [promise for promise, _ in checker.check_match(commits, [])] == [checker.LEGAL]


def test_the_checker_catches_a_round_that_started_twice_or_left_someone_out():
    def table(*people, drawn_at=1):
        contest = {"round": 1, "ends_at": {"seconds": drawn_at}}
        return MatchSetup(seats=[Occupant(player_id=each) for each in people], contest=contest)

    def broken(*tables):
        return {promise for promise, _ in tournaments.check_rounds(final, tables)}

    state, played = tournament_pb2.TOURNAMENT_STATE_FINISHED, tournament_pb2.ROUND_OUTCOME_PLAYED
    final = tournament_pb2.Tournament(
        heading={"state": state, "round": 1, "plan": {"rounds": 1}},
        standings=[
            {"entrants": [{"player_id": p}], "rounds": [{"outcome": played}]} for p in "abcd"
        ],
    )
    assert broken(table("a", "b"), table("c", "d")) == set()
    assert broken(table("a", "b")) == {tournaments.SEATED_ONCE}
    twice = broken(table("a", "b"), table("c", "d"), table("a", "c", drawn_at=2))
    assert twice == {tournaments.SEATED_ONCE, tournaments.STARTED_ONCE}


@pytest.mark.parametrize(
    ("streams_opened", "waits"),
    [([0], [50]), ([0, 59], [50]), ([59], [])],
    ids=["cannot get through", "reconnects", "is told of the seat late"],
)
def test_an_outage_is_charged_with_a_wait_only_if_the_player_knew_their_seat(streams_opened, waits):
    update = Update(version=2).SerializeToString()
    mover = players.Testimony("m", 0, opened=0, updates=[(2, update)])
    mover.confirmations.append((1, 2, Command(), 2))
    other = [players.Testimony("m", 1, opened=at) for at in streams_opened]
    other[-1].updates.append((60, update))
    outage = Outage("a crash", over=10, recovered=12, slowest="", is_of_database=True)

    assert waits_after([mover, *other], [outage]) == waits
