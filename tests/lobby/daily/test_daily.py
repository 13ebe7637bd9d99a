"""A few days of the daily contest, on a server of their own because the calendar is moved."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import asyncpg
import pytest

from harness.daily import QUICK, begin_day, closed, pass_days, play, play_day
from harness.system import empty_system, eventually
from harness.tables import stored_commits, until
from tests.lobby.support import one_deal, refused
from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1 import account_pb2, admin_pb2, daily_admin_pb2, daily_pb2
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.daily_admin_pb2_grpc import DailyAdminServiceStub
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.api.table.v1 import admin_pb2 as table_admin
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.bots import Level
from trickhall.client import GAME_DEBERC, GAME_TRICK_CALL, TableSettings
from trickhall.rules import Game, Match, Rules
from trickhall.runtime.database import schema_of
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.daily import days, results
from trickhall.services.lobby.daily.entries import Entries
from trickhall.wire.ids import new_id
from trickhall.wire.values import encode_score_line


@pytest.fixture(scope="module")
async def _hall(postgres, tmp_path_factory):
    """With no ai service, so every bot's move here is the one that table works out itself."""
    async with empty_system(tmp_path_factory.mktemp("daily"), postgres) as system:
        await system.start("table", "lobby", "replay")
        yield system


@pytest.fixture
async def hall(_hall, request):
    await begin_day(_hall, request.node.name)
    return _hall


def ago(count):
    return (datetime.now(UTC).date() - timedelta(days=count)).isoformat()


def operator(hall, stub):
    return stub(hall.connect(hall.token(Role.OPERATOR)).channel)


@asynccontextmanager
async def transaction(hall):
    """In the lobby's schema. It is rolled back unless it is committed."""
    schema = {"search_path": schema_of("lobby")}
    connection = await asyncpg.connect(hall.database_url, server_settings=schema)
    try:
        await connection.execute("BEGIN")
        yield connection
    finally:
        await connection.close()


async def abort_day(hall, entrant):
    for _ in "12":
        seat = await entrant.play_daily(GAME_TRICK_CALL)
        abort = table_admin.AbortMatchRequest(match_id=seat.match_id)
        await operator(hall, TableAdminServiceStub).AbortMatch(abort)


async def test_a_lone_entrant_who_plays_as_the_expert_is_level_with_it(hall, guests_of):
    (ann,) = await guests_of(hall, 1)
    before = await ann.get_daily(GAME_DEBERC)
    assert (before.deals, before.field, before.HasField("entry")) == (8, 0, False)
    watched = TableSettings(allow_spectators=True)
    watched.MergeFrom(QUICK)
    first, second = await asyncio.gather(*(ann.play_daily(GAME_DEBERC, "", watched) for _ in "12"))
    assert first.match_id == second.match_id
    assert not first.setup.settings.allow_spectators

    daily = await play_day(ann, GAME_DEBERC)
    entry = daily.entry
    assert (entry.place, daily.field, daily.streak, daily.secret) == (1, 1, 1, "")
    # Where the expert finds two cards alike, the disguise may change which of them it plays.
    assert sum(deal.score == 50 for deal in entry.deals) >= 6
    assert [(each.player_id, each.score) for each in daily.leaders] == [
        (ann.player_id, entry.score)
    ]
    assert not any(deal.HasField("expert") for deal in entry.deals)
    assert entry.share_text.endswith(f"{entry.score:.1f}% · place 1 of 1 so far\n{entry.marks}")
    with refused("DAILY_PLAYED"):
        await ann.play_daily(GAME_DEBERC)
    with refused("MATCH_SEALED"):
        await ann.replay.GetMatch(GetMatchRequest(match_id=first.match_id, with_log=True))
    with refused("MATCH_SEALED"):
        await ann.send_challenge(first.match_id)
    for day, reason in ((ago(-1), "DAILY_NOT_FOUND"), ("soon", "BAD_REQUEST")):
        with refused(reason):
            await ann.play_daily(GAME_DEBERC, day)

    await pass_days(hall)
    final = await closed(ann, GAME_DEBERC, ago(1))
    assert (final.entry.score, final.entry.place) == (entry.score, 1)
    assert all(deal.HasField("expert") for deal in final.entry.deals)
    answer = await ann.replay.GetMatch(GetMatchRequest(match_id=first.match_id, with_log=True))
    assert match_pb2.ACTOR_FALLBACK not in {commit.actor for commit in answer.match.log.commits}
    today = await ann.get_daily(GAME_DEBERC)
    assert today.commitment == before.next_commitment
    assert (today.streak, today.last_record.place, today.previous_day) == (1, 1, ago(1))

    await play_day(ann, GAME_DEBERC, Level.EASY)
    await pass_days(hall, 2)
    lapsed = await ann.get_daily(GAME_DEBERC)
    assert (lapsed.streak, lapsed.longest_streak) == (0, 2)
    export = await ann.accounts.ExportAccount(account_pb2.ExportAccountRequest())
    assert [record.deals_played for record in export.daily_records] == [8, 8]


async def test_an_entry_that_finishes_while_its_page_is_read_is_among_the_leaders(hall, guests_of):
    (ann,) = await guests_of(hall, 1)
    await abort_day(hall, ann)
    day = (await ann.get_daily(GAME_TRICK_CALL)).day
    await hall.sql("lobby", "UPDATE daily_days SET scores = '{}', leaders = '{}'")

    # The call reads the day, and then waits for the entry until its last result is in.
    async with transaction(hall) as connection:
        await connection.execute("LOCK daily_entries")
        reading = asyncio.create_task(ann.get_daily(GAME_TRICK_CALL, day))
        query = "SELECT FROM pg_locks WHERE relation = 'daily_entries'::regclass AND NOT granted"
        await eventually(lambda: connection.fetch(query))
        query = "UPDATE daily_days SET changes = changes + 1 WHERE day = $1"
        await connection.execute(query, days.today())
        await connection.execute("COMMIT")

    daily = await reading
    assert (daily.entry.finished, daily.field) == (True, 1)
    assert [each.player_id for each in daily.leaders] == [ann.player_id]


@pytest.mark.long
async def test_a_field_is_scored_closed_and_rebuilt(hall, guests_of):
    game = GAME_TRICK_CALL
    ann, bob, cheat, gone, sleeper, stopped = await guests_of(hall, 6)
    await asyncio.gather(*(play_day(who, game, Level.EASY) for who in (ann, bob, cheat, gone)))
    asleep = await sleeper.play_daily(game, settings=QUICK)
    await play(sleeper, asleep, deals=3)
    seat = await stopped.play_daily(game, settings=QUICK)
    await play(stopped, seat, deals=2)
    table = operator(hall, TableAdminServiceStub)
    await table.AbortMatch(table_admin.AbortMatchRequest(match_id=seat.match_id))
    assert (await ann.get_daily(game)).field == 4

    await operator(hall, LobbyAdminServiceStub).Ban(admin_pb2.BanRequest(player_id=cheat.player_id))
    await gone.accounts.DeleteAccount(account_pb2.DeleteAccountRequest())
    daily = await ann.get_daily(game)
    assert {each.player_id for each in daily.leaders} == {ann.player_id, bob.player_id}

    await pass_days(hall, 2)
    await closed(ann, game, ago(2))
    placed = (ann, bob, sleeper, stopped)

    async def pages():
        found = [await who.get_daily(game, ago(2)) for who in placed]
        week = await ann.daily.GetDailyWeek(daily_pb2.GetDailyWeekRequest(game=game, day=ago(2)))
        return found, week

    found, week = await pages()
    entries = [page.entry for page in found]
    for entry in entries:
        assert entry.place == 1 + sum(other.score > entry.score for other in entries)
        assert entry.score == pytest.approx(sum(deal.score for deal in entry.deals) / 16, abs=0.051)
        for deal in filter(lambda deal: deal.HasField("own"), entry.deals):
            rivals = [
                deal.expert.points,
                *(o.points for o in deal.others for _ in range(o.entrants)),
            ]
            beaten = sum(
                (deal.own.points > each) + (deal.own.points == each) / 2 for each in rivals
            )
            assert deal.score == pytest.approx(100 * beaten / len(rivals), abs=0.1)
    assert [deal.HasField("own") for deal in entries[2].deals] == [True] * 3 + [False] * 13
    assert {deal.score for deal in entries[2].deals[3:]} == {0}
    assert [deal.score for deal in entries[3].deals[2:]] == [50] * 6 + [0] * 8
    assert (found[0].field, week.field) == (4, 4)
    assert (week.own.score, week.own.place, week.own.days) == (
        entries[0].score,
        entries[0].place,
        1,
    )
    ended = (await stored_commits(hall, asleep.match_id))[-1].events[-1].match_ended
    assert ended.reason == match_pb2.END_REASON_TIME_LIMIT
    with refused("DAILY_OVER"):
        await sleeper.play_daily(game, ago(2))

    async def settled():
        return not await hall.sql("lobby", "SELECT FROM daily_days WHERE scored < changes")

    rebuilt = await hall.command("admin", "rebuild", "daily")
    assert rebuilt.returncode == 0, rebuilt.stderr
    await eventually(settled)
    assert await pages() == (found, week)

    void = table_admin.VoidMatchRequest(match_id=entries[0].match_ids[0], reason=1)
    await table.VoidMatch(void)

    async def struck():
        entry = (await ann.get_daily(game, ago(2))).entry
        return entry.score < entries[0].score and entry

    assert {deal.score for deal in (await eventually(struck)).deals[:8]} == {0}
    await table.VoidMatches(table_admin.VoidMatchesRequest(match_ids=[void.match_id], undo=True))

    async def restored():
        return await pages() == (found, week)

    await eventually(restored)


async def test_voids_and_bans_are_undone_and_a_rebuild_mends_without_a_reset(hall, guests_of):
    ann, bob = await guests_of(hall, 2)
    table, lobby = operator(hall, TableAdminServiceStub), operator(hall, LobbyAdminServiceStub)
    sent = await ann.play_solo(one_deal(2), settings=QUICK)
    await play(ann, sent)
    code = (await ann.send_challenge(sent.match_id)).code
    tried = await bob.play_challenge(code, QUICK)
    await play(bob, tried)
    challenge = await bob.get_challenge(code)
    played = (await play_day(ann, GAME_DEBERC)).entry.match_ids
    await pass_days(hall)
    await closed(ann, GAME_DEBERC, ago(1))

    async def pages():
        week = daily_pb2.GetDailyWeekRequest(game=GAME_DEBERC, day=ago(1))
        return await ann.get_daily(GAME_DEBERC, ago(1)), await ann.daily.GetDailyWeek(week)

    async def void(*match_ids, undo=False):
        await table.VoidMatches(
            table_admin.VoidMatchesRequest(match_ids=match_ids, reason=1, undo=undo)
        )

    async def rebuild():
        admin = operator(hall, DailyAdminServiceStub)
        await admin.RebuildDaily(daily_admin_pb2.RebuildDailyRequest())

    whole = await pages()
    await void(played[0], sent.match_id, tried.match_id)
    await rebuild()
    struck = await pages()
    assert (whole[0].streak, struck[0].streak, struck[0].entry.deals[0].score) == (1, 0, 0)
    assert await bob.get_challenge(code) == challenge

    await hall.sql(
        "lobby", "UPDATE daily_results SET points = 999, voided = false WHERE number > 0"
    )
    await hall.sql("lobby", "UPDATE daily_matches SET void_reason = 2")
    await hall.sql("lobby", "UPDATE challenge_tries SET summary = ''")
    await rebuild()
    assert (await pages(), await bob.get_challenge(code)) == (struck, challenge)

    await lobby.Ban(admin_pb2.BanRequest(player_id=ann.player_id))
    await void(played[0], sent.match_id, tried.match_id, undo=True)
    await rebuild()
    assert not (await bob.get_daily(GAME_DEBERC, ago(1))).leaders
    await lobby.Unban(admin_pb2.UnbanRequest(player_id=ann.player_id))
    assert (await pages(), await bob.get_challenge(code)) == (whole, challenge)


@pytest.mark.long
async def test_an_entry_outlasts_a_crash_in_mid_deal(hall, guests_of):
    (ann,) = await guests_of(hall, 1)
    await play(ann, await ann.play_daily(GAME_DEBERC, settings=QUICK))
    seat = await ann.play_daily(GAME_DEBERC, settings=QUICK)
    (process,) = hall.processes
    await process.kill()
    await process.start()
    assert (await ann.play_daily(GAME_DEBERC)).match_id == seat.match_id
    await play(ann, seat)
    assert (await ann.get_daily(GAME_DEBERC)).entry.matches_ended == 2


async def test_a_match_that_table_would_not_start_keeps_its_cards(hall, guests_of):
    (ann,) = await guests_of(hall, 1)
    seat = await ann.play_daily(GAME_DEBERC, settings=QUICK)
    async with ann.play(seat) as match:  # No bot's move may be on its way when the rows go.
        await until(match, lambda view: view.turn.legal)
    before = (await stored_commits(hall, seat.match_id))[0].events
    for service, tables in (
        ("lobby", ["matches WHERE id"]),
        ("table", ["commits WHERE match_id", "matches WHERE match_id"]),
    ):
        for table in tables:
            await hall.sql(service, f"DELETE FROM {table} = $1", seat.match_id)
    assert (await ann.play_daily(GAME_DEBERC, settings=QUICK)).match_id == seat.match_id
    assert (await stored_commits(hall, seat.match_id))[0].events == before


async def test_an_entry_that_a_restore_lost_is_not_dealt_its_cards_again(hall, guests_of):
    (ann,) = await guests_of(hall, 1)

    async def first_deal():
        seat = await ann.play_daily(GAME_TRICK_CALL, settings=QUICK)
        commits = await stored_commits(hall, seat.match_id)
        return commits[0].events[0].match_opened.shuffles

    seen = await first_deal()
    await hall.sql(
        "lobby",
        """WITH day AS (UPDATE daily_days SET entrants = 0 WHERE day = $1 RETURNING id),
               unplayed AS (DELETE FROM daily_matches WHERE day_id IN (TABLE day))
           DELETE FROM daily_entries WHERE day_id IN (TABLE day)""",
        days.today(),
    )
    await operator(hall, LobbyAdminServiceStub).BeginEpoch(admin_pb2.BeginEpochRequest())
    assert await first_deal() != seen


async def test_after_a_restore_only_an_entry_with_matches_left_begins_afresh(hall, guests_of):
    ann, bob = await guests_of(hall, 2)
    await play(ann, await ann.play_daily(GAME_DEBERC, settings=QUICK))
    paused = (await ann.get_daily(GAME_DEBERC)).entry
    finished = (await play_day(bob, GAME_DEBERC)).entry

    await operator(hall, LobbyAdminServiceStub).BeginEpoch(admin_pb2.BeginEpochRequest())
    seat = await ann.play_daily(GAME_DEBERC, settings=QUICK)

    afresh = (await ann.get_daily(GAME_DEBERC)).entry
    assert afresh.number not in (paused.number, finished.number)
    assert afresh.match_ids == [seat.match_id]
    query = (
        "SELECT FROM daily_results JOIN daily_days ON id = day_id WHERE day = $1 AND number = $2"
    )
    assert not await hall.sql("lobby", query, days.today(), paused.number)
    assert (await bob.get_daily(GAME_DEBERC)).entry.match_ids == finished.match_ids


async def test_a_restore_closes_a_day_that_is_in_its_last_half_hour(hall, monkeypatch):
    monkeypatch.setattr(days, "GRACE", timedelta(days=2))
    # In a transaction, since the lobby would close this day by itself.
    async with transaction(hall) as connection:
        calendar, yesterday = days.Days(connection), days.today() - days.ONE_DAY
        assert (await calendar.made(Game.DEBERC, yesterday)).may_be_finished
        await Entries(connection, calendar, None).draw_anew()
        assert not (await calendar.find(Game.DEBERC, yesterday)).may_be_finished


async def test_an_entrant_whose_every_deal_the_server_lost_scores_the_average(hall, guests_of):
    (ann,) = await guests_of(hall, 1)
    await abort_day(hall, ann)
    so_far = (await ann.get_daily(GAME_TRICK_CALL)).entry
    await pass_days(hall)
    final = (await closed(ann, GAME_TRICK_CALL, ago(1))).entry
    assert (so_far.score, so_far.place) == (final.score, final.place) == (50, 1)


@pytest.mark.parametrize(
    ("reason", "deals"),
    [(match_pb2.END_REASON_TIME_LIMIT, 1), (match_pb2.END_REASON_PLAYED_OUT, 0)],
)
def test_what_the_closing_stopped_counts_though_tables_clock_is_ahead(reason, deals):
    closed_at = datetime(2027, 1, 5, tzinfo=UTC)
    day = days.Day(1, Game.TRICK_CALL, closed_at.date(), bytes(32), 1, closed_at, False, 0)
    match = Match(Rules(Game.TRICK_CALL), b"")
    while not match.state.sheet:
        match.play(match.legal[0])
    summary = MatchSummary(
        reason=reason,
        ended_at=closed_at + timedelta(seconds=1),
        sheet=map(encode_score_line, match.state.sheet),
    )
    assert len(results._in_time(results._Played(day, 1, 0, new_id()), summary)) == deals


async def test_holders_of_the_same_cards_are_compared_with_ties_as_half(hall, guests_of):
    (ann,) = await guests_of(hall, 1)
    first = (await play_day(ann, GAME_DEBERC)).entry.deals[0]
    await hall.sql(
        "lobby",
        """INSERT INTO daily_results (day_id, deal, variant, number, points, tricks)
           SELECT day_id, deal, variant, 100 + n, points + more, tricks
           FROM daily_results JOIN daily_entries USING (day_id, number),
                unnest(ARRAY[-9, -9, -1, 0, 7]) WITH ORDINALITY AS others (more, n)
           WHERE player_id = $1 AND deal = 0""",
        ann.player_id,
    )
    against_the_expert = first.score / 100
    later = (await ann.get_daily(GAME_DEBERC)).entry.deals[0]
    assert later.score == pytest.approx(100 * (against_the_expert + 3.5) / 6, abs=0.1)


@pytest.mark.parametrize(
    ("minutes", "takes_entrants", "may_be_finished"),
    [(-1, True, True), (1, False, True), (31, False, False)],
)
def test_midnight_shuts_out_newcomers_and_leaves_time_to_finish(
    monkeypatch, minutes, takes_entrants, may_be_finished
):
    day = days.Day(1, "deberc", datetime(2027, 1, 4).date(), b"", 0, None, False, 0)

    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2027, 1, 5, tzinfo=zone) + timedelta(minutes=minutes)

    monkeypatch.setattr(days, "datetime", Clock)
    assert (day.takes_entrants, day.may_be_finished) == (takes_entrants, may_be_finished)
