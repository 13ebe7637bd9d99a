"""A season's close, and what is left of it afterwards, on real services."""

import json
from datetime import date, timedelta
from functools import partial

import pytest

from harness.commands import command_here
from harness.results import voiding
from harness.system import eventually
from harness.tables import Person, read_log, start_table, stored_commits
from tests.ranking.support import CALL_2, CALL_2_LADDER, beats, league, new_players, refusal_of
from trickhall.api.game.v1.match_pb2 import (
    MODE_MATCHMADE,
    VOID_REASON_SERVER_FAULT,
    VOID_REASON_UNFAIR_PLAY,
)
from trickhall.api.lobby.v1.account_pb2 import UpdateProfileRequest
from trickhall.api.lobby.v1.admin_pb2 import BanRequest, UnbanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.social_pb2 import AddFriendRequest
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.tokens import Role
from trickhall.services.ranking import periods
from trickhall.services.ranking.past_seasons import badge_for
from trickhall.wire.refusal import Refusal

CLOSE = periods.start_of(periods.this_season())
EVE, NOW = CLOSE - timedelta(hours=1), periods.season_id(CLOSE.date())
LAST = periods.season_id(periods.season_of(EVE.date()))


def lines(page):
    return [(e.rank, e.player_id, e.rating, e.matches, e.wins) for e in page.entries]


@pytest.mark.parametrize("typed", ["2026-Q4", " 2026q4 ", "2026 Q4", "Q4 2026", "q4/2026", "Last"])
def test_a_season_is_named_as_people_type_it(typed):
    season = periods.season_named(typed, date(2027, 1, 1))

    assert (season, periods.season_id(season)) == (date(2026, 10, 1), "2026-Q4")


@pytest.mark.parametrize("typed", ["2026", "2026-Q5", "0000-Q1", "winter", "2027-Q2", "9999-Q4"])
def test_what_is_no_season_or_has_not_begun_is_refused(typed):
    with pytest.raises(Refusal, match=r"as in 2027-Q1|has not begun"):
        periods.season_named(typed, date(2027, 1, 1))


def test_badges_go_by_rank():
    names = [pb.Badge.Name(badge_for(rank, 59))[6:] for rank in (1, 2, 3, 5, 6, 0)]

    assert names == ["CHAMPION", "SECOND", "THIRD", "TOP_TENTH", "RANKED", "UNSPECIFIED"]


async def test_a_match_that_spans_the_rollover_counts_in_the_new_season(ranking):
    system, club = ranking.system, new_players(8)
    tokens = [system.token(Role.PLAYER, player) for player in club[:2]]
    people = [Person(id, t, system.connect(t)) for id, t in zip(club, tokens, strict=False)]
    table = await start_table(system, CALL_2, people, mode=MODE_MATCHMADE)
    # It was dealt a minute before midnight.
    await system.processes[0].stop()
    (first,) = await stored_commits(system, table.id)
    first.at.FromDatetime(CLOSE - timedelta(minutes=1))
    await system.sql("table", "DELETE FROM commits WHERE match_id = $1", table.id)
    insert = "INSERT INTO commits VALUES ($1, 1, $2)"
    await system.sql("table", insert, table.id, first.SerializeToString())
    await system.processes[0].start()
    await ranking.count(*league(club, at=EVE))

    # No later match has ended, so it is the clock that closes the season.
    final = await ranking.page(season="last")
    assert (final.season, final.closed, final.ranked_players) == (LAST, True, 8)
    assert lines(final) == lines(await ranking.page())
    assert not await ranking.listed(period=pb.PERIOD_SEASON)

    await table.play_out()
    await ranking.count()

    spanning = (await read_log(system))[-1].ended
    assert spanning.started_at.seconds < CLOSE.timestamp() <= spanning.ended_at.seconds
    for _ in ("as followed", "as rebuilt"):
        new = await ranking.page(season=NOW)
        assert await ranking.page(season=LAST) == final
        assert (new.season, new.closed) == (NOW, False)
        assert {e.player_id: e.matches for e in new.entries} == dict.fromkeys(club[:2], 1)
        assert lines(await ranking.page()) != lines(final)
        await ranking.rebuild()


async def test_a_final_list_outlasts_voids_bans_renames_deletions_and_a_rebuild(ranking, guest):
    cheat, leaver, renamed = clients = [await guest(name) for name in ("Ivo", "Jan", "Kim")]
    club, (novice,) = [*(client.player_id for client in clients), *new_players(5)], new_players(1)
    log = [*league(club, at=EVE), beats(novice, club[7], at=EVE)]
    await ranking.count(*log, beats(*new_players(2)))
    before, run = await ranking.page(season=LAST), partial(command_here, ranking.system)
    operator = ranking.system.connect(ranking.system.token(Role.OPERATOR)).channel
    assert [entry.rank for entry in before.entries] == [*range(1, 9), 0]

    await ranking.count(*(voiding(e, at=CLOSE) for e in log if club[0] in str(e.ended.setup)))
    await LobbyAdminServiceStub(operator).Ban(BanRequest(player_id=club[0]))
    await renamed.accounts.UpdateProfile(UpdateProfileRequest(name="Kimberly"))
    await leaver.delete_account()

    async def heard():
        return club[1] not in await ranking.listed()

    await eventually(heard)
    before.entries[0].ClearField("badge")
    before.entries[2].display_name = "Kimberly"
    for field in ("player_id", "display_name", "avatar"):
        before.entries[1].ClearField(field)
    for _ in ("as followed", "as rebuilt"):
        assert await ranking.page(season=LAST) == before
        await ranking.rebuild()

    (finish,) = json.loads(await cheat.export_data())["ranking"]["career"]["seasons"]
    assert (finish["season"]["id"], finish["rank"]) == (LAST, 1)
    assert [(each.rank, each.badge) for each in (await ranking.career(novice)).seasons] == [(0, 0)]
    shown = await run("leaderboard", "--game", "trick_call", "--season", "last", "--limit", 2)
    assert [line.split(maxsplit=5)[5] for line in shown.stdout.splitlines()] == [
        "Ivo",
        "Former player",
    ]
    seasons = await run("seasons")
    assert seasons.stdout.split() == [LAST, "trick_call", "2", "9", "8", "-"]
    assert seasons.stderr.startswith(f"Season {NOW} closes on ")
    profile = await run("profile", "show", club[2])
    assert f"{LAST}  Trick Call, 2 seats  Third place: rank 3 of 8" in profile.stdout


async def test_a_champion_who_is_caught_later_keeps_the_rank_and_loses_the_badge(ranking, guest):
    club = [(await guest("Lev")).player_id, *new_players(7)]
    log = league(club, at=EVE)
    await ranking.count(*log, beats(*new_players(2)))
    final, run = await ranking.page(season=LAST), partial(command_here, ranking.system)
    honours = [entry.badge for entry in final.entries]
    admin = LobbyAdminServiceStub(
        ranking.system.connect(ranking.system.token(Role.OPERATOR)).channel
    )
    won = [entry for entry in log if club[0] in str(entry.ended.setup)]

    async def wears(badge):
        page, (finish,) = await ranking.page(season=LAST), (await ranking.career(club[0])).seasons
        listed = await ranking.stub().ListSeasons(pb.ListSeasonsRequest(ladder=CALL_2_LADDER))
        assert lines(page) == lines(final)
        assert [entry.badge for entry in page.entries[1:]] == honours[1:]
        shown = page.entries[0].badge, finish.badge, len(listed.past[0].champions)
        return shown == (badge, badge, bool(badge))

    async def void(entries, reason, undone=False):
        voidings = [voiding(entry, reason, at=CLOSE) for entry in entries]
        for each in voidings:
            each.voided.undone = undone
        await ranking.count(*voidings)

    await admin.Ban(BanRequest(player_id=club[0]))
    await eventually(lambda: wears(pb.BADGE_UNSPECIFIED))
    await admin.Unban(UnbanRequest(player_id=club[0]))
    await eventually(lambda: wears(pb.BADGE_CHAMPION))
    assert (await run("seasons")).stdout.split()[-1] == "Lev"
    (champion,) = json.loads((await run("seasons", "--json")).stdout)["champions"]
    assert champion["player_id"] == club[0]

    for entries, reason, badge in (
        (won, VOID_REASON_SERVER_FAULT, pb.BADGE_CHAMPION),
        (won[:1], VOID_REASON_UNFAIR_PLAY, pb.BADGE_CHAMPION),
        (won[8:], VOID_REASON_UNFAIR_PLAY, pb.BADGE_UNSPECIFIED),
        (won, VOID_REASON_UNFAIR_PLAY, pb.BADGE_UNSPECIFIED),
    ):
        await void(entries, reason)
        assert await wears(badge)
        await void(entries, reason, undone=True)
        assert await wears(pb.BADGE_CHAMPION)


async def test_past_seasons_are_browsed_in_every_view(ranking, guest):
    me, friend = await guest(), await guest()
    for one, other in ((me, friend), (friend, me)):
        await one.social.AddFriend(AddFriendRequest(player_id=other.player_id))
    club = [friend.player_id, *new_players(4), me.player_id, *new_players(2)]
    long_ago = EVE - timedelta(days=400)
    old = periods.season_id(periods.season_of(long_ago.date()))
    await ranking.count(*league(club, at=long_ago), beats(*new_players(2), at=EVE))
    await ranking.rebuild()

    async def ranks(player=None, season=old, **fields):
        page = await ranking.page(player, season=season, **fields)
        more = page.next_page_token
        rest = await ranks(player, season, **fields | {"page_token": more}) if more else []
        return [[entry.rank for entry in page.entries], *rest]

    listed = await ranking.stub().ListSeasons(pb.ListSeasonsRequest(ladder=CALL_2_LADDER))
    assert listed.current.id == NOW
    assert [(each.season.id, [e.player_id for e in each.champions]) for each in listed.past] == [
        (LAST, []),
        (old, [friend.player_id]),
    ]
    # Their ranks have lapsed since, on every list but this.
    assert not (await ranking.page()).ranked_players
    assert await ranks(page_size=3) == [[1, 2, 3], [4, 5, 6], [7, 8]]
    assert await ranks(me.player_id, view=pb.VIEW_AROUND_ME, page_size=3) == [[5, 6, 7], [8]]
    assert await ranks(me.player_id, view=pb.VIEW_FRIENDS, page_size=1) == [[1], [6]]
    assert await ranks(me.player_id, LAST, view=pb.VIEW_AROUND_ME) == [[]]
    assert await ranks(season="1999-Q1") == [[]]
    for wrong in ({"page_token": "3"}, {"page_token": "p" + "9" * 10}, {"period": pb.PERIOD_WEEK}):
        assert await refusal_of(ranking.page(season=old, **wrong)) == "BAD_REQUEST"
