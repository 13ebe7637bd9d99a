"""Reports, careers, skills and rebuilds over gRPC, and who may ask for them."""

import asyncio

import asyncpg
import nats
import pytest

from harness.results import append, ended, voiding
from harness.system import eventually
from harness.tables import start_table
from tests.ranking.support import CALL_2, CALL_2_LADDER, Ranking, new_players, refusal_of
from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.game.v1 import match_pb2 as match
from trickhall.api.ranking.v1 import admin_pb2, internal_pb2
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.ranking.v1.internal_pb2_grpc import RankingInternalServiceStub
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.runtime.feeds import RESULTS_FEED
from trickhall.runtime.tokens import Role


async def test_a_report_is_there_as_soon_as_a_real_match_ends(system):
    table = await start_table(system, CALL_2, mode=match.MODE_MATCHMADE)
    views = await table.play_out()

    for seat, person in enumerate(table.people):
        stub = RankingServiceStub(person.connection.channel)
        report = (await stub.GetMatchReport(pb.GetMatchReportRequest(match_id=table.id))).report
        career = await Ranking(system).career(person.id)

        assert report.place == views[seat].result.places[seat]
        assert report.rating.before == 1500 != report.rating.after == career.ratings[0].rating
        assert (report.rating.after > 1500) == (report.place == 1)
        assert report.level_gained
        assert report.level == career.level
        assert report.level.number == 2
        assert list(report.achievements) == [a for a in career.achievements if a.earned_at.seconds]
        assert report.achievements[0].id == "first_match"
        assert (career.statistics[0].matches, career.statistics[0].deals) == (1, 8)


async def test_someone_who_has_not_played_is_at_level_one(ranking):
    career = await ranking.career(*new_players(1))

    assert career.level == pb.Level(number=1, next_at=100)
    assert not career.ratings
    assert {achievement.progress for achievement in career.achievements} == {0}


async def test_an_unrated_report_says_why(ranking):
    a, b = new_players(2)
    private, voided = ended(CALL_2, [a, b], [2, 1], mode=match.MODE_PRIVATE), ended(CALL_2, [a, b])
    await ranking.count(private, voided, voiding(voided))

    first, second = await ranking.report(a, private), await ranking.report(a, voided)

    assert not first.HasField("rating")
    assert first.unrated_reason == "only tables made by matchmaking are rated"
    assert (first.unrated, first.experience_gained) == (pb.UNRATED_NOT_MATCHMADE, 100)
    assert (second.unrated, second.experience_gained) == (pb.UNRATED_VOIDED, 0)
    assert await ranking.listed() == []


async def test_rating_history_is_paged_from_the_newest(ranking):
    a, b = new_players(2)
    log = [ended(CALL_2, [a, b], [place, 3 - place]) for place in (1, 2, 1)]
    await ranking.count(*log, ended(CALL_2, [a, b], mode=match.MODE_PRIVATE))
    request = pb.GetRatingHistoryRequest(ladder=CALL_2_LADDER, page_size=2)

    first = await ranking.stub(a).GetRatingHistory(request)
    request.page_token = first.next_page_token
    second = await ranking.stub(a).GetRatingHistory(request)

    history = [*first.matches, *second.matches][::-1]
    assert [m.match_id for m in history] == [entry.ended.setup.match_id for entry in log]
    assert [m.rating.before for m in history] == [1500] + [m.rating.after for m in history[:-1]]
    assert not second.next_page_token
    request.page_token = "-1"
    assert await refusal_of(ranking.stub(a).GetRatingHistory(request)) == "BAD_REQUEST"


async def test_the_lobby_reads_skills_in_the_order_asked(ranking):
    winner, loser, newcomer = new_players(3)
    await ranking.count(ended(CALL_2, [winner, loser], [1, 2]))
    system = ranking.system
    stub = RankingInternalServiceStub(system.connect(system.token(Role.LOBBY)).channel)

    def ask(players):
        return stub.GetSkills(
            internal_pb2.GetSkillsRequest(ladder=CALL_2_LADDER, player_ids=players)
        )

    low, middle, high = (await ask([loser, newcomer, winner])).skills

    assert low.estimate < middle.estimate == middle.rating == 1500 < high.estimate
    assert high.rating == (await ranking.page()).entries[0].rating
    assert await refusal_of(ask([winner] * 1001)) == "BAD_REQUEST"


async def test_each_result_counts_once_when_two_replicas_hear_it_twice_and_out_of_order(ranking):
    a, b = new_players(2)
    log = [ended(CALL_2, [a, b], seed=number % 3) for number in range(12)]
    await append(ranking.system, log)
    for sequence, entry in enumerate(log, 1):
        entry.sequence = sequence
    ((epoch,),) = await ranking.system.sql("table", "SELECT epoch FROM log_head")

    bus = await nats.connect(ranking.system.nats.url)
    stream = bus.jetstream()
    for start, end in [(0, 3), (0, 3), (2, 5), (9, 12), (5, 9), (0, 12)]:
        batch = LogBatch(epoch=epoch, entries=log[start:end])
        await stream.publish(RESULTS_FEED.subject, batch.SerializeToString())

    # One that arrives just as a replica stops waiting for it is never acknowledged.
    async def all_delivered():
        return not (await stream.consumer_info(RESULTS_FEED.stream, "ranking")).num_pending

    await eventually(all_delivered)
    await bus.close()
    await ranking.count()
    followed = await ranking.figures()

    assert [entry.matches for entry in (await ranking.page()).entries] == [12, 12]
    assert await ranking.rebuild() == 12
    assert await ranking.figures() == followed


@pytest.mark.long
async def test_after_an_upgrade_nothing_is_served_until_the_log_is_counted(own_system):
    table, (a, b) = await own_system.start("table", "lobby"), new_players(2)
    await (first := await own_system.start("ranking")).stop()
    last = await append(own_system, [ended(CALL_2, [a, b], policy=policy) for policy in (1, 2)])
    # As the first release leaves things, having counted both in its own tables.
    await own_system.sql("ranking", "DELETE FROM feed_positions WHERE name LIKE 'results%'")
    await own_system.sql("ranking", "INSERT INTO feed_positions VALUES ('results', 1, $1)", last)
    await table.stop()

    await first.start()
    impatient = RankingServiceStub(own_system.connect(address=first.address, patience=0).channel)
    request = pb.GetLeaderboardRequest(ladder=CALL_2_LADDER)
    assert await refusal_of(impatient.GetLeaderboard(request)) == "TRY_AGAIN"
    await table.start()

    assert [entry.matches for entry in (await Ranking(own_system).page()).entries] == [2, 2]


async def test_the_old_figures_are_served_during_a_rebuild(ranking):
    a, b = new_players(2)
    await ranking.count(ended(CALL_2, [a, b]))
    before = await ranking.page(), await ranking.career(a)

    # The rebuild deletes its figures, and then has to wait for table's log.
    blocker = await asyncpg.connect(ranking.system.database_url)
    await blocker.execute("BEGIN; LOCK trickhall_table.entries")
    rebuild = asyncio.create_task(ranking.rebuild())
    try:
        await eventually(
            lambda: blocker.fetchval(
                """SELECT count(*) FROM trickhall_ranking.standings_v2 AS seen, pg_locks
                   WHERE transactionid = seen.xmax"""
            )
        )
        assert (await ranking.page(), await ranking.career(a)) == before
        assert not rebuild.done()
    finally:
        await blocker.close()

    assert await rebuild == 1
    assert (await ranking.page(), await ranking.career(a)) == before


MISSING, DENIED = "TOKEN_MISSING", "ROLE_NOT_ALLOWED"
CALLERS = ("anonymous", "another player", "the owner", "a seat ticket", "lobby", "operator")
ACCESS = {
    "GetLeaderboard": (None, None, None, None, None, None),
    "ListSeasons": (None, None, None, None, None, None),
    "GetLeaderboard VIEW_AROUND_ME": (MISSING, None, None, MISSING, MISSING, MISSING),
    "GetLeaderboard VIEW_FRIENDS": (MISSING, None, None, MISSING, MISSING, MISSING),
    "GetCareer": (MISSING, None, None, DENIED, DENIED, None),
    "GetRatingHistory": (MISSING, None, None, DENIED, DENIED, DENIED),
    "GetMatchReport": (MISSING, "RESULT_NOT_FOUND", None, DENIED, DENIED, DENIED),
    "GetSkills": (MISSING, DENIED, DENIED, DENIED, None, None),
    "Rebuild": (MISSING, DENIED, DENIED, DENIED, DENIED, None),
    "InspectVoiding": (MISSING, DENIED, DENIED, DENIED, None, None),
    "GetStatus": (MISSING, DENIED, DENIED, DENIED, DENIED, None),
}
RPCS = {
    method.name: (stub, getattr(module, method.input_type.name))
    for module, stub in (
        (pb, RankingServiceStub),
        (internal_pb2, RankingInternalServiceStub),
        (admin_pb2, RankingAdminServiceStub),
    )
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


@pytest.mark.parametrize("case", sorted(ACCESS.keys() | RPCS.keys()))
async def test_who_may_call(ranking, case):
    system, (owner, opponent) = ranking.system, new_players(2)
    entry = ended(CALL_2, [owner, opponent])
    await ranking.count(entry)
    name, _, view = case.partition(" ")
    stub, request_type = RPCS[name]
    match_id = entry.ended.setup.match_id
    values = {"ladder": CALL_2_LADDER, "view": view or 0, "player_id": owner, "match_id": match_id}
    fields = request_type.DESCRIPTOR.fields_by_name
    request = request_type(**{key: value for key, value in values.items() if key in fields})
    tokens = (
        None,
        system.token(Role.PLAYER),
        system.token(Role.PLAYER, owner),
        system.token(Role.SEAT, owner, match_id=match_id),
        system.token(Role.LOBBY),
        system.token(Role.OPERATOR),
    )

    for caller, token, expected in zip(CALLERS, tokens, ACCESS[case], strict=True):
        call = getattr(stub(system.connect(token).channel), name)
        assert await refusal_of(call(request)) == expected, caller
