"""Names, friends, bans and deletions, with the real lobby."""

import json
from functools import partial

from harness.commands import command_here
from harness.results import ended, forfeited
from harness.system import eventually
from tests.ranking.support import CALL_2, CALL_2_LADDER, CALL_3, league, new_players, refusal_of
from trickhall.api.lobby.v1.admin_pb2 import BanRequest, UnbanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.social_pb2 import AddFriendRequest
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.cli.match_report import describe_report
from trickhall.cli.players import player_id_of
from trickhall.runtime.tokens import Role


async def until_listed(ranking, *players):
    async def as_expected():
        return await ranking.listed() == list(players)

    await eventually(as_expected)


async def test_friends_keep_their_ranks_on_the_whole_list(ranking, guest):
    me, friend, stranger = await guest(), await guest(), await guest()
    await me.social.AddFriend(AddFriendRequest(player_id=friend.player_id))
    await friend.social.AddFriend(AddFriendRequest(player_id=me.player_id))
    await me.social.AddFriend(AddFriendRequest(player_id=stranger.player_id))
    await ranking.count(*league([*(c.player_id for c in (friend, stranger, me)), *new_players(5)]))
    request = pb.GetLeaderboardRequest(ladder=CALL_2_LADDER, view=pb.VIEW_FRIENDS, page_size=1)

    first = await me.ranking.GetLeaderboard(request)
    request.page_token = first.next_page_token
    second = await me.ranking.GetLeaderboard(request)

    assert [(entry.rank, entry.player_id) for entry in (*first.entries, *second.entries)] == [
        (1, friend.player_id),
        (3, me.player_id),
    ]
    assert not second.next_page_token


async def test_a_banned_player_is_off_the_lists_until_the_ban_is_lifted(ranking, guest):
    cheat, (other,) = (await guest()).player_id, new_players(1)
    system = ranking.system
    lobby = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await ranking.count(ended(CALL_2, [cheat, other], [1, 2]))
    before = await ranking.page()

    await lobby.Ban(BanRequest(player_id=cheat, reason="collusion"))
    await until_listed(ranking, other)
    await ranking.rebuild()

    assert [(e.rank, e.player_id) for e in (await ranking.page()).entries] == [(0, other)]
    assert "no rank, won 1 of 1" in (await command_here(system, "profile", "show", cheat)).stdout
    await lobby.Unban(UnbanRequest(player_id=cheat))
    await until_listed(ranking, cheat, other)
    assert await ranking.page() == before


async def test_a_deleted_player_stays_gone_through_a_rebuild(ranking, guest):
    client, (other,) = await guest(), new_players(1)
    gone = client.player_id
    entry = ended(CALL_2, [gone, other], [1, 2])
    await ranking.count(entry)
    report = await ranking.report(other, entry)

    await client.delete_account()
    await until_listed(ranking, other)
    await ranking.rebuild()

    for period in (pb.PERIOD_ALL_TIME, pb.PERIOD_SEASON, pb.PERIOD_WEEK):
        assert await ranking.listed(period=period) == [other]
    assert await ranking.report(other, entry) == report
    history = pb.GetRatingHistoryRequest(player_id=gone, ladder=CALL_2_LADDER)
    assert await refusal_of(ranking.stub(other).GetRatingHistory(history)) == "PLAYER_NOT_FOUND"
    career = pb.GetCareerRequest(player_id=gone)
    assert await refusal_of(ranking.stub(other).GetCareer(career)) == "PLAYER_NOT_FOUND"
    # Their own token is turned away at the door within a second, and finds nothing until then.
    assert await refusal_of(ranking.report(gone, entry)) in ("RESULT_NOT_FOUND", "ACCOUNT_DELETED")


async def test_lists_are_served_while_the_lobby_is_away(ranking, guest):
    named, (other,) = (await guest("Zoë")).player_id, new_players(1)
    await ranking.count(ended(CALL_2, [named, other], [1, 2]))
    system = ranking.system
    impatient = RankingServiceStub(system.connect(system.token(Role.PLAYER), patience=0).channel)
    friends = pb.GetLeaderboardRequest(ladder=CALL_2_LADDER, view=pb.VIEW_FRIENDS)
    lobby = system.processes[-1]

    await lobby.kill()
    try:
        entry = (await ranking.page()).entries[0]
        assert (entry.player_id, entry.display_name) == (named, "")
        assert await refusal_of(impatient.GetLeaderboard(friends)) == "TRY_AGAIN"
    finally:
        await lobby.start()

    async def named_again(replica):
        stub = RankingServiceStub(system.connect(address=replica.address).channel)
        page = await stub.GetLeaderboard(pb.GetLeaderboardRequest(ladder=CALL_2_LADDER))
        return page.entries[0].display_name == "Zoë" and page.entries[0].avatar

    await eventually(lambda: named_again(system.processes[0]))
    await eventually(lambda: named_again(system.processes[1]))


async def test_the_commands_print_one_line_an_entry_and_rebuild(ranking, guest):
    oleg, others = (await guest("Олег")).player_id, new_players(250)
    await ranking.count(
        ended(CALL_3, [oleg, *others[:2]], [1, 2, 3]),
        *(ended(CALL_2, others[n : n + 2], [1, 2]) for n in range(0, 250, 2)),
    )
    run = partial(command_here, ranking.system)

    rebuilt = await run("admin", "rebuild", "ranking")
    text = await run("leaderboard", "--game", "Trick Call", "--limit", 2)
    data = await run("leaderboard", "--game", "trick_call", "--limit", 220, "--json")

    assert rebuilt.stdout.startswith("rebuilt ranking from 126 log entries"), rebuilt.stderr
    entries = [json.loads(line) for line in data.stdout.splitlines()]
    rating = (await ranking.career(oleg)).ratings[0].rating
    assert entries[0] == {
        "game": "trick_call",
        "seats": 3,
        "rank": None,
        "player_id": oleg,
        "name": "Олег",
        "rating": rating,
        "provisional": True,
        "matches": 1,
        "wins": 1,
        "needs": {"matches": 10, "opponents": 5, "recent_match": False},
    }
    assert [entry["seats"] for entry in entries] == [3] * 3 + [2] * 220
    lines = [line.split() for line in text.stdout.splitlines()]
    assert lines[0] == ["3", "-", f"{rating}?", "1", "1", "Олег"]
    assert [line[:2] for line in lines[1:]] == [["3", "-"], ["2", "-"], ["2", "-"]]
    shown = await run("profile", "show", oleg)
    needs = "10 more matches against established players and 5 more established opponents"
    assert f"A rank needs {needs}." in shown.stdout


async def test_the_terminal_tells_a_player_what_their_rank_needs(ranking):
    run, login = partial(command_here, ranking.system), ("--as", "oksana")
    await run("profile", *login, "set", "--name", "Oksana")
    player = await player_id_of(
        ranking.system.connect(ranking.system.token(Role.OPERATOR)), "Oksana"
    )
    wins = [forfeited(CALL_2, [player, guest], [1]) for guest in new_players(34)]
    await ranking.count(*wins)

    around = await run("leaderboard", "--game", "trick_call", "--around-me", *login)
    report = describe_report(await ranking.report(player, wins[-1]))

    needs = "10 more matches against established players and 5 more established opponents"
    assert around.stderr == f"Your rank at 2 seats needs {needs}.\n"
    assert [line.plain for line in report][1:] == [
        "Limited: you have gained most of what new players can give.",
        f"A rank needs {needs}.",
        "Experience: +10 (your opponents hardly played, and such matches earn at most 1,000 a day)."
        " You reached level 5!",
    ]
