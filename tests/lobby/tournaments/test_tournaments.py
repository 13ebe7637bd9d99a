"""Tournaments on a real server, through the SDK."""

import asyncio
import json
import random
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import UUID

import pytest

from harness.system import eventually
from harness.tables import play_randomly, stored_commits
from harness.tables import until as until_view
from tests.lobby.support import QUICK, block, one_deal, play_out, refused, until
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1 import tournament_admin_pb2 as admin_pb
from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.api.lobby.v1.account_pb2 import DeleteAccountRequest, ExportAccountRequest
from trickhall.api.lobby.v1.admin_pb2 import BanRequest, BeginEpochRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.tournament_admin_pb2_grpc import TournamentAdminServiceStub
from trickhall.api.operations.v1.admin_pb2 import GetStatusRequest
from trickhall.api.operations.v1.admin_pb2_grpc import OperationsAdminServiceStub
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest, GetMatchReportRequest
from trickhall.api.replay.v1.replay_pb2 import GetReplayRequest
from trickhall.api.replay.v1.results_pb2 import FollowResultsRequest
from trickhall.api.replay.v1.results_pb2_grpc import ResultsServiceStub
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest, VoidMatchesRequest, VoidMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.client import Refusal, TournamentPlan
from trickhall.runtime.restoring import CLOSED
from trickhall.runtime.tokens import Role


def plan(seats=2, **given):
    usual = {"rules": one_deal(seats), "settings": QUICK, "rounds": 2, "pause": timedelta(0)}
    return TournamentPlan(**usual | given)


@pytest.fixture
def operator(system):
    return system.connect(system.token(Role.OPERATOR)).channel


async def entered(organiser, players, made):
    code = (await organiser.create_tournament(made)).code
    for player in players:
        await player.tournament(code).enter()
    return organiser.tournament(code)


async def fix_deals(system, tournament):
    """Of a duplicate tournament, so that no hand is a deberc, which would end a match at once."""
    query = "UPDATE tournaments SET secret = $2 WHERE code = $1"
    await system.sql("lobby", query, tournament.code, bytes(32))


async def play_through(client, code):
    seats = []
    async for seat in client.tournament(code).seats():
        seats.append(seat)
        await play_out(client, seat)
    return seats


async def when(tournament, condition):
    async with aclosing(tournament.watch()) as news:
        return await until(news, condition)


async def trophies(viewer, holder):
    request = pb.ListTrophiesRequest(player_id=holder.player_id)
    return list((await viewer.tournaments.ListTrophies(request)).trophies)


async def announced(system, heading):
    results = ResultsServiceStub(system.connect(system.token(Role.ANALYST)).channel)
    request = FollowResultsRequest(filter={"since": heading.next_at})
    async with asyncio.timeout(30), aclosing(results.FollowResults(request)) as stream:
        async for response in stream:
            for each in response.announcements:
                if each.tournament_finished.heading.tournament_id == heading.tournament_id:
                    return each.tournament_finished
    raise AssertionError("the stream ended")


def members(standing):
    return [each.player_id for each in standing.entrants]


async def test_a_club_plays_an_evening_and_its_standings_follow_the_log(system, guests, operator):
    organiser, stranger, *players = await guests(7)
    by_id = {player.player_id: player for player in players}
    tournament = await entered(organiser, players, plan(name="Friday <b>club</b>", byes=True))
    await tournament.start()
    seats = await asyncio.gather(*(play_through(each, tournament.code) for each in players))

    final = await tournament.get()
    assert (final.heading.state, final.heading.round) == (pb.TOURNAMENT_STATE_FINISHED, 2)
    assert sorted(map(len, seats)) == [1, 1, 2, 2, 2]
    tables = {seat.match_id: seat.setup for own in seats for seat in own}.values()
    assert len({frozenset(each.player_id for each in setup.seats) for setup in tables}) == 4
    assert {(s.contest.id, s.contest.round) for s in tables} == {
        (final.heading.tournament_id, number) for number in (1, 2)
    }
    assert sum(each.points for each in final.standings) == 6
    told = await announced(system, final.heading)
    assert [(members(each), each.points) for each in told.standings] == [
        (members(each), each.points) for each in final.standings
    ]
    assert not told.heading.code
    winner = by_id[members(final.podium[0])[0]]
    (own,), (shown,) = await trophies(winner, winner), await trophies(stranger, winner)
    assert (own.place, own.sides, own.tournament.code) == (1, 5, tournament.code)
    assert (shown.tournament.plan.name, shown.tournament.code) == ("Friday <b>club</b>", "")
    with refused("TOURNAMENT_NOT_FOUND"):
        await stranger.tournament(final.heading.tournament_id).get()
    export = await winner.accounts.ExportAccount(ExportAccountRequest())
    assert (export.tournaments[0].own.place, len(export.trophies)) == (1, 1)

    admin, ours = TournamentAdminServiceStub(operator), UUID(final.heading.tournament_id)
    await system.sql(
        "lobby",
        """UPDATE tournament_results SET voided = true
           WHERE match_id IN (SELECT match_id FROM tournament_tables WHERE tournament_id = $1)""",
        ours,
    )
    await admin.RebuildTournaments(admin_pb.RebuildTournamentsRequest())
    assert (await tournament.get()).standings == final.standings

    played = seats[players.index(winner)][0]
    voiding = VoidMatchRequest(match_id=played.match_id, reason=match_pb2.VOID_REASON_UNFAIR_PLAY)
    await TableAdminServiceStub(operator).VoidMatch(voiding)
    index = played.setup.contest.round - 1
    await when(
        winner.tournament(tournament.code),
        lambda news: news.own.rounds[index].outcome == pb.ROUND_OUTCOME_VOID,
    )

    await LobbyAdminServiceStub(operator).Ban(BanRequest(player_id=winner.player_id))
    after = await when(tournament, lambda news: not news.standings[-1].place)
    heir = by_id[members(after.podium[0])[0]]

    async def has_moved_up():
        held = [await trophies(stranger, each) for each in (winner, heir)]
        return [[trophy.place for trophy in each] for each in held] == [[], [1]]

    await eventually(has_moved_up)

    for leaver in (organiser, heir):
        await leaver.accounts.DeleteAccount(DeleteAccountRequest())
    last = await stranger.tournament(f"https://example.com/#/tournament/{tournament.code}").get()
    assert (last.heading.plan.name, last.heading.organiser_id) == ("", "")
    assert members(last.podium[0]) == [""]


async def test_duplicate_pairs_hold_the_same_cards_which_stay_sealed_to_the_last_table(
    system, guests
):
    players = await guests(7)
    organiser, ann, bob = players[0], players[1], players[5]
    tournament = await entered(organiser, players, plan(4, duplicate=True, rounds=1))
    await fix_deals(system, tournament)
    await ann.tournament(tournament.code).enter(partner_id=bob.player_id)
    assert (await bob.tournament(tournament.code).get()).asked_by == [ann.player_id]
    await bob.tournament(tournament.code).enter(partner_id=ann.player_id)
    await tournament.start()
    seats = {each: await each.tournament(tournament.code).next_seat() for each in players}
    assert (seats[ann].match_id, seats[ann].seat % 2) == (seats[bob].match_id, seats[bob].seat % 2)

    hands = {}

    async def play(client):
        async with client.play(seats[client]) as match:
            await until_view(match, lambda view: view.hand.cards)
            dealt = hands.setdefault(seats[client].seat, match.view.hand.cards[:])
            assert len(set(dealt) & set(match.view.hand.cards)) >= 5
            try:
                if match.view.turn.legal:
                    await match.act(match.view.turn.legal[0])
            except Refusal as refusal:  # The seven is on offer for only a moment.
                assert refusal.reason == "STALE_TURN"
            await play_randomly(match, random.Random(0))
            return match.view.result

    first = [each for each in players if seats[each].match_id == seats[ann].match_id]
    results = await asyncio.gather(*map(play, first))
    midway = await when(tournament, lambda news: news.tables_playing == 1)
    assert not results[0].seed and not any(each.points or each.margin for each in midway.standings)
    for each in first:
        await each.ranking.GetMatchReport(GetMatchReportRequest(match_id=seats[ann].match_id))
        career = (await each.ranking.GetCareer(GetCareerRequest())).career
        assert career.level.experience == 30
        assert not any(game.matches or game.tricks for game in career.statistics)

    async def replay():
        try:
            return await ann.replay.GetReplay(GetReplayRequest(match_id=seats[ann].match_id))
        except Refusal as refusal:
            return refusal.reason

    async def gives(wanted):
        return wanted(await replay())

    await eventually(lambda: gives(lambda answer: answer == "MATCH_SEALED"))
    await asyncio.gather(*(play(each) for each in players if each not in first))
    final = await when(tournament, lambda news: news.podium)
    assert sum(each.points for each in final.standings) == 200
    assert sorted(len(each.entrants) for each in final.standings) == [1, 2, 2, 2]
    await eventually(lambda: gives(lambda answer: not isinstance(answer, str)))


async def test_nobody_who_is_absent_slow_or_removed_holds_the_field_up(system, guests):
    organiser, late, *players = await guests(5)
    tournament = await entered(organiser, players, plan(rounds=3, pause=timedelta(minutes=5)))
    views = {each: each.tournament(tournament.code) for each in (*players, late)}

    async def hurry():
        query = "UPDATE tournaments SET next_at = now(), due_at = now() WHERE code = $1"
        await system.sql("lobby", query, tournament.code)

    await tournament.start()
    seats = {each: await views[each].next_seat() for each in players}
    (alone,) = (each for each in players if any(s.bot for s in seats[each].setup.seats))
    leaver, slow = (each for each in players if each is not alone)
    with refused("ALREADY_PLAYING"):
        await alone.find_match(one_deal(2))
    await views[late].enter()
    await play_out(alone, seats[alone])
    await leaver.play(seats[leaver]).leave()
    async with slow.play(seats[slow]) as match:
        await until_view(match, lambda view: view.absent.seats)
        await hurry()
        await until_view(match, lambda view: view.HasField("result"))
    assert match.view.result.reason == match_pb2.END_REASON_TIME_LIMIT
    pause = await when(views[leaver], lambda news: news.heading.state == pb.TOURNAMENT_STATE_PAUSE)
    assert (pause.entry, pause.own.rounds[0].outcome) == (
        pb.ENTRY_STATE_ABSENT,
        pb.ROUND_OUTCOME_FORFEIT,
    )
    assert (await views[slow].get()).own.points == 1

    await views[alone].withdraw()
    await hurry()
    seat = await views[late].next_seat()
    assert {each.player_id for each in seat.setup.seats} == {late.player_id, slow.player_id}
    with refused("NOT_ORGANISER"):
        await views[late].remove(slow.player_id)
    async with late.play(seat) as match:
        await tournament.remove(slow.player_id)
        await until_view(match, lambda view: view.absent.gone_seats)
        with refused("NOT_ADMITTED"):
            await views[slow].enter()
        await tournament.cancel()
        await until_view(match, lambda view: view.HasField("result"))
    assert match.view.result.reason == match_pb2.END_REASON_CANCELLED
    assert await views[late].next_seat() is None
    with refused("TOURNAMENT_OVER"):
        await views[leaver].enter()


async def test_check_in_is_announced_and_the_busy_and_the_unready_are_not_drawn(system, guests):
    organiser, unready, busy, friend, *ready = await guests(6)
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    tournament = await entered(organiser, [unready, busy, *ready], plan(starts_at=tomorrow))
    with refused("TOO_FEW_ENTRANTS"):
        await tournament.start()
    async with aclosing(unready.notifications()) as news:
        await until(news, lambda each: each.HasField("matches"))
        await system.sql(
            "lobby",
            "UPDATE tournaments SET next_at = now() + '9 min', due_at = now() WHERE code = $1",
            tournament.code,
        )
        due = await until(news, lambda each: each.HasField("check_ins"))
    assert [each.code for each in due.check_ins.tournaments] == [tournament.code]
    for each in (busy, *ready):
        await each.tournament(tournament.code).enter()
    room = await busy.open_room(one_deal(2))
    await friend.join_room(room.code)
    await busy.start_room(room.room_id)

    await tournament.start()
    (table,) = (await when(tournament, lambda news: news.tables)).tables
    assert {each.player_id for each in table.seats} == {each.player_id for each in ready}
    await tournament.cancel()


async def test_a_block_hides_a_request_for_a_partner_and_does_not_give_itself_away(guests):
    ann, bob, eve = await guests(3)
    anns = await entered(ann, [ann], plan(4))
    bobs, eves = (each.tournament(anns.code) for each in (bob, eve))
    await bobs.enter(partner_id=ann.player_id)
    await anns.enter(partner_id=bob.player_id)
    async with aclosing(anns.watch()) as news:
        assert (await anext(news)).asked_by == [bob.player_id]
        await block(ann, bob)
        assert not (await until(news, lambda each: not each.asked_by)).partner_id
    await block(eve, ann)
    await eves.enter(partner_id=ann.player_id)
    await anns.enter(partner_id=eve.player_id)

    seen = [await each.get() for each in (anns, bobs, eves)]
    assert [(each.asked_by, each.sides) for each in seen] == [([], 3)] * 3
    assert [each.partner_id for each in seen] == [eve.player_id, ann.player_id, ann.player_id]
    await block(ann, bob, blocked=False)
    assert not (await anns.get()).asked_by
    await anns.cancel()


async def test_an_undone_void_gives_back_whatever_the_match_had_come_to(guests, operator):
    players, table = await guests(6), TableAdminServiceStub(operator)
    tournament = await entered(players[0], players, plan(rounds=1))
    await tournament.start()
    tables = {}
    for each in players:
        seat = await each.tournament(tournament.code).next_seat()
        tables.setdefault(seat.match_id, []).append((each, seat))
    played, left, aborted = tables
    for each, seat in tables[left]:
        await each.play(seat).leave()
    await table.AbortMatch(AbortMatchRequest(match_id=aborted))
    await asyncio.gather(*(play_out(*each) for each in tables[played]))
    final = await when(tournament, lambda news: news.podium)

    async def outcomes():
        standings = (await tournament.get()).standings
        return sorted(each.rounds[0].outcome for each in standings)

    async def all_are_draws():
        return await outcomes() == [pb.ROUND_OUTCOME_VOID] * 6

    async def held():
        return [await trophies(each, each) for each in players]

    async def is_as_before():
        return ((await tournament.get()).standings, await held()) == (final.standings, won)

    won = await held()
    assert any(won) and len(set(await outcomes())) == 3
    await table.VoidMatches(VoidMatchesRequest(match_ids=tables, reason="VOID_REASON_UNFAIR_PLAY"))
    await eventually(all_are_draws)
    await table.VoidMatches(VoidMatchesRequest(match_ids=tables, undo=True))
    await eventually(is_as_before)
    admin = TournamentAdminServiceStub(operator)
    await admin.RebuildTournaments(admin_pb.RebuildTournamentsRequest())
    assert await is_as_before()


async def test_a_round_that_table_has_no_room_for_is_put_off_and_holds_nobody(
    own_system, guests_of
):
    await own_system.start("lobby", "table", max_matches=1)
    other, ann, bob = await guests_of(own_system, 3)
    in_the_way = await other.play_solo(one_deal(2))
    tournament = await entered(ann, [ann, bob], plan(rounds=1))
    await tournament.start()
    await when(tournament, lambda news: news.tables_playing)

    query = "UPDATE tournaments SET next_at = next_at - interval '10 s', due_at = now()"
    await own_system.sql("lobby", query)
    waiting = await when(tournament, lambda news: not news.tables_playing)
    assert (waiting.heading.state, waiting.heading.round) == (pb.TOURNAMENT_STATE_CHECK_IN, 0)
    assert waiting.entry == pb.ENTRY_STATE_CHECKED_IN
    assert not await own_system.sql("lobby", "SELECT FROM timed_seats")

    await other.play(in_the_way).leave()
    await tournament.start()
    await asyncio.gather(*(play_through(each, tournament.code) for each in (ann, bob)))
    outcomes = [[r.outcome for r in each.rounds] for each in (await tournament.get()).standings]
    assert outcomes == [[pb.ROUND_OUTCOME_PLAYED]] * 2


async def test_a_round_that_another_replica_may_be_starting_is_not_put_off(own_system, guests_of):
    await own_system.start("lobby", "table", max_matches=1)
    other, ann, bob = await guests_of(own_system, 3)
    in_the_way = await other.play_solo(one_deal(2))
    sql = partial(own_system.sql, "lobby")
    # What is left of a request to table that is still on its way.
    await sql("ALTER TABLE matches ALTER askings SET DEFAULT 1")
    tournament = await entered(ann, [ann, bob], plan(rounds=1))
    await tournament.start()
    await when(tournament, lambda news: news.tables_playing)
    drawn = await sql("SELECT match_id FROM tournament_tables")

    await sql("UPDATE tournaments SET next_at = next_at - interval '10 s', due_at = now()")
    retrying = "SELECT FROM tournaments WHERE due_at BETWEEN now() AND now() + interval '1 s'"
    await eventually(lambda: sql(retrying))
    await other.play(in_the_way).leave()

    assert (await tournament.next_seat()).match_id == str(drawn[0]["match_id"])


async def test_a_round_that_a_restore_takes_back_waits_for_its_players_and_has_new_deals(
    own_system, guests_of
):
    await own_system.start("lobby", "table")
    ann, bob = await guests_of(own_system, 2)
    operator = own_system.connect(own_system.token(Role.OPERATOR)).channel
    tournament = await entered(ann, [ann, bob], plan(duplicate=True, rounds=1))
    sql = partial(own_system.sql, "lobby")

    async def deals():
        seat = await tournament.next_seat()
        commits = await stored_commits(own_system, seat.match_id)
        (dealt,) = (e for c in commits for e in c.events if e.HasField("deal_started"))
        return dealt

    async def go_back():
        await sql(
            """WITH unseated AS (DELETE FROM matches), undrawn AS (DELETE FROM tournament_tables)
               UPDATE tournaments SET state = $1, round = 0, next_at = now(), due_at = now(),
                   version = version + 1""",
            pb.TOURNAMENT_STATE_CHECK_IN,
        )

    async def is_closed():
        request = GetStatusRequest(service="lobby")
        return (await OperationsAdminServiceStub(operator).GetStatus(request)).restoring

    await tournament.start()
    seen = await deals()
    await go_back()
    assert await deals() == seen

    await sql(f"CREATE TABLE {CLOSED} ()")
    await eventually(is_closed)
    await go_back()
    await LobbyAdminServiceStub(operator).BeginEpoch(BeginEpochRequest())
    assert not await sql("SELECT FROM tournament_tables")
    await sql(f"DROP TABLE {CLOSED}")
    assert await deals() != seen


async def test_making_and_finding_tournaments_is_guarded(guests):
    organiser, blocked, other = await guests(3)
    await block(organiser, blocked)
    request = pb.CreateTournamentRequest(request_id="once", plan=plan(public=True))
    first, again = [(await organiser.tournaments.CreateTournament(request)).heading for _ in "12"]
    private = [await organiser.create_tournament(plan()) for _ in range(4)]
    assert first == again
    with refused("TOO_MANY_TOURNAMENTS"):
        await organiser.create_tournament(plan())
    with refused("NAME_RESERVED"):
        await other.create_tournament(plan(name="trickhall official cup"))

    async def listed(client):
        answer = await client.tournaments.ListTournaments(pb.ListTournamentsRequest())
        return {each.code for each in answer.open} & {first.code, private[0].code}

    assert (await listed(other), await listed(blocked)) == ({first.code}, set())
    with refused("NOT_ADMITTED"):
        await blocked.tournament(first.code).enter()
    typed = f" {private[0].code[:4]}-{private[0].code[4:]} ".lower()
    await other.tournament(typed).enter()
    for call in (other.tournament(typed).start, other.tournament(typed).cancel):
        with refused("NOT_ORGANISER"):
            await call()
    with refused("BAD_REQUEST"):
        await other.tournament(typed).enter(partner_id=blocked.player_id)

    for each in (organiser.tournament(first.code), *private):
        await each.cancel()
    with refused("RATE_LIMITED"):
        for _ in range(10):
            await (await organiser.create_tournament(plan())).cancel()
    guesses = [blocked.tournament("BBBBBBBB").get() for _ in range(25)]
    told = await asyncio.gather(*guesses, return_exceptions=True)
    assert {each.reason for each in told} == {"TOURNAMENT_NOT_FOUND", "RATE_LIMITED"}


async def test_a_series_keeps_one_tournament_open_at_its_local_hour(system, operator):
    admin = TournamentAdminServiceStub(operator)
    asked = admin_pb.Series(plan=plan(), every=timedelta(days=1), time_zone="Nowhere/Land")
    with refused("BAD_REQUEST"):
        await admin.ScheduleSeries(admin_pb.ScheduleSeriesRequest(series=asked))
    asked.time_zone = "europe/london"
    series = (await admin.ScheduleSeries(admin_pb.ScheduleSeriesRequest(series=asked))).series
    ours = UUID(series.series_id)

    # One of these is in summer time and one is not, so one differs from today.
    for count, first in enumerate(
        ("2020-01-01 19:00 Europe/London", "2020-07-01 19:00 Europe/London"), 2
    ):
        query = """UPDATE tournament_series SET first_at = $2::text::timestamptz, last_at = now()
                   WHERE id = $1"""
        await system.sql("lobby", query, ours, first)

        async def hours(count=count):
            rows = await system.sql(
                "lobby",
                """SELECT to_char(next_at AT TIME ZONE 'Europe/London', 'HH24:MI'), official
                   FROM tournaments WHERE series_id = $1 ORDER BY id""",
                ours,
            )
            return len(rows) == count and rows

        assert tuple((await eventually(hours))[-1]) == ("19:00", True)

    assert (await admin.EndSeries(admin_pb.EndSeriesRequest(series_id=series.series_id))).ended
    left = await admin.ListSeries(admin_pb.ListSeriesRequest())
    assert not left.series and not any(each.official for each in left.tournaments)


@pytest.mark.long
async def test_it_goes_on_across_two_lobbies_that_die_and_a_table_that_is_away(
    own_system, guests_of
):
    table = own_system.add("table", "ai")
    lobbies = [own_system.add("lobby") for _ in range(2)]
    await asyncio.gather(*(each.start() for each in (table, *lobbies)))
    players = await guests_of(own_system, 6)
    tournament = await entered(players[0], players, plan(3, duplicate=True, rounds=3))
    await fix_deals(own_system, tournament)
    await table.kill()
    await tournament.start()
    await table.start()
    playing = asyncio.gather(*(play_through(each, tournament.code) for each in players))
    await when(tournament, lambda news: news.heading.round >= 2)
    await asyncio.gather(*(each.kill() for each in lobbies))
    await asyncio.gather(*(each.start() for each in lobbies))

    seats = await playing
    assert [[seat.setup.contest.round for seat in own] for own in seats] == [[1, 2, 3]] * 6
    assert len(await own_system.sql("table", "SELECT FROM matches")) == 6
    lines = [json.loads(line) for each in lobbies for line in each.log.splitlines()]
    assert not [line for line in lines if line["level"] == "error"]
