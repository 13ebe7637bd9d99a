"""The lists, over gRPC."""

from datetime import UTC, datetime, time, timedelta

import pytest

from harness.results import ended
from tests.ranking.support import (
    CALL_2_LADDER,
    CALL_3,
    DEBERC_2,
    beats,
    league,
    new_players,
    refusal_of,
)
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.services.ranking.periods import season_before, season_of

PERIODS = (pb.PERIOD_ALL_TIME, pb.PERIOD_SEASON, pb.PERIOD_WEEK)


async def every_page(ranking, **fields):
    entries, token = [], ""
    while True:
        page = await ranking.page(page_token=token, **fields)
        entries += page.entries
        if not (token := page.next_page_token):
            return entries


async def test_ranks_agree_everywhere_with_150_tied_across_pages(ranking):
    (best, worst), winners, losers = new_players(2), new_players(150), new_players(150)
    await ranking.count(beats(best, worst), beats(best, worst), *map(beats, winners, losers))
    await ranking.system.sql(
        "ranking",
        """UPDATE standings_v2 SET matches_needed = 0, opponents_needed = 0
           WHERE player_id <> ALL($1)""",
        [*losers, worst],
    )

    entries = await every_page(ranking, page_size=100)

    assert [e.player_id for e in entries] == [best, *sorted(winners), *sorted(losers), worst]
    assert [e.rank for e in entries] == [1] + [2] * 150 + [0] * 151
    assert (await ranking.page()).total_players == 302
    for period in PERIODS:
        assert await every_page(ranking, page_size=67, period=period) == entries
    for index in (0, 3, 5, 6, 99, 100, 150, 151, 153, 301):
        player = entries[index].player_id
        around = await ranking.page(player, view=pb.VIEW_AROUND_ME, page_size=11)
        first = max(0, index - 5)
        assert list(around.entries) == entries[first : first + 11]
        (rating,) = (await ranking.career(player)).ratings
        assert (rating.rank, rating.rating) == (entries[index].rank, entries[index].rating)


async def test_paging_neither_repeats_nor_skips_when_others_arrive(ranking):
    winners, losers = new_players(5), new_players(5)
    await ranking.count(*map(beats, winners, losers))
    first = await ranking.page(page_size=3)

    best, worst = new_players(2)
    await ranking.count(beats(best, worst), beats(best, worst))
    rest = await ranking.listed(page_token=first.next_page_token)

    seen = [entry.player_id for entry in first.entries] + rest
    assert seen == [*sorted(winners), *sorted(losers), worst]


async def test_a_period_lists_those_who_played_in_it(ranking):
    old, older, new = new_players(3)
    await ranking.count(beats(old, older, at=datetime.now(UTC) - timedelta(days=100)))
    await ranking.count(beats(old, new))

    assert set(await ranking.listed()) == {old, older, new}
    assert (await ranking.page()).entries[0].matches == 2
    for period in (pb.PERIOD_SEASON, pb.PERIOD_WEEK):
        page = await ranking.page(period=period)
        assert [(e.rank, e.player_id, e.matches, e.wins) for e in page.entries] == [
            (0, old, 1, 1),
            (0, new, 1, 0),
        ]
        assert page.period_starts_at.ToDatetime(UTC) <= datetime.now(UTC)
        assert page.period_ends_at.ToDatetime(UTC) > datetime.now(UTC)
        around = await ranking.page(older, period=period, view=pb.VIEW_AROUND_ME)
        assert (list(around.entries), around.total_players) == ([], 2)


async def test_each_game_and_table_size_has_its_own_list(ranking):
    a, b, c = new_players(3)
    await ranking.count(
        beats(a, b), ended(DEBERC_2, [a, b], [2, 1]), ended(CALL_3, [a, b, c], [3, 2, 1])
    )

    assert await ranking.listed() == [a, b]
    assert await ranking.listed(ladder={"game": "GAME_DEBERC", "seats": 2}) == [b, a]
    assert await ranking.listed(ladder={"game": "GAME_TRICK_CALL", "seats": 3}) == [c, b, a]
    assert await ranking.listed(ladder={"game": "GAME_TRICK_CALL"}) == []


async def test_one_won_match_is_listed_after_the_ranked_with_what_is_missing(ranking):
    club, (lucky,) = new_players(8), new_players(1)
    await ranking.count(*league(club), win := beats(lucky, club[0]))

    page = await ranking.page()

    *ranked, last = page.entries
    assert [(e.rank, e.provisional, e.HasField("needs")) for e in ranked] == [
        (rank, False, False) for rank in range(1, 9)
    ]
    assert (last.player_id, last.rank, last.provisional) == (lucky, 0, True)
    assert last.rating > ranked[-1].rating
    assert (page.ranked_players, page.total_players) == (8, 9)
    (rating,) = (await ranking.career(lucky)).ratings
    assert last.needs == rating.needs == (await ranking.report(lucky, win)).needs
    assert (rating.rank, last.needs) == (0, pb.RankNeeds(matches=9, opponents=4))


async def test_a_rank_lapses_after_a_whole_season_away_until_the_next_match(ranking):
    club, last_season = new_players(8), season_before(season_of(datetime.now(UTC).date()))
    first_day = datetime.combine(last_season, time(), UTC)
    await ranking.count(*league(club, at=first_day - timedelta(seconds=1)))
    await ranking.count(beats(*club[2:4], at=first_day), beats(*club[4:6]))

    entries = await every_page(ranking, page_size=3)

    assert [e.player_id for e in entries] == [*club[2:6], *club[:2], *club[6:]]
    assert [e.rank for e in entries] == [1, 2, 3, 4, 0, 0, 0, 0]
    (rating,) = (await ranking.career(club[0])).ratings
    assert entries[4].needs == rating.needs == pb.RankNeeds(recent_match=True)
    assert (rating.rank, rating.provisional) == (0, False)
    around = await ranking.page(club[0], view=pb.VIEW_AROUND_ME, page_size=5)
    assert list(around.entries) == entries[2:7]
    await ranking.count(beats(club[0], club[7]))
    assert (await ranking.career(club[0])).ratings[0].rank == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"ladder": {}},
        {"ladder": {"game": "GAME_DEBERC", "seats": 5}},
        {"ladder": CALL_2_LADDER, "period": 9},
        {"page_token": "2"},
        {"page_token": f"{10**30}_{'0' * 32}"},
    ],
)
async def test_a_bad_request_is_refused(ranking, fields):
    assert await refusal_of(ranking.page(**fields)) == "BAD_REQUEST"
