import asyncio

from harness.daily import play
from tests.lobby.support import QUICK, block, one_deal, play_out, refused
from trickhall.api.lobby.v1 import account_pb2, challenge_pb2
from trickhall.api.ranking.v1.ranking_pb2 import UNRATED_CONTEST, GetMatchReportRequest
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.client import BOT_LEVEL_EASY


async def log_of(client, match_id):
    answer = await client.replay.GetMatch(GetMatchRequest(match_id=match_id, with_log=True))
    return [event for commit in answer.match.log.commits for event in commit.events]


async def test_a_friend_plays_the_same_cards_and_only_then_sees_the_senders(guests):
    ann, bob, eve = await guests(3)
    seat = await ann.play_solo(one_deal(3), BOT_LEVEL_EASY, QUICK)
    with refused("MATCH_IN_PROGRESS"):
        await ann.send_challenge(seat.match_id)
    view = await play(ann, seat)
    with refused("NO_CHALLENGE"):
        await bob.send_challenge(seat.match_id)
    code = (await ann.send_challenge(seat.match_id)).code
    assert (await ann.send_challenge(seat.match_id)).code == code
    with refused("CHALLENGE_PLAYED"):
        await ann.play_challenge(code)

    link = f" https://cards.example/#/challenge/{code[:6].lower()}-{code[6:]}/ "
    seen = await bob.get_challenge(link)
    assert (seen.sender_id, seen.HasField("sent")) == (ann.player_id, False)
    assert seat.match_id not in str(seen)
    tried, again = await asyncio.gather(*(bob.play_challenge(link, QUICK) for _ in "12"))
    assert tried.match_id == again.match_id
    assert not (await bob.get_challenge(seat.match_id)).HasField("sent")
    with refused("MATCH_PRIVATE"):
        await log_of(bob, seat.match_id)
    for typed in (seat.match_id, "", "ї", "x" * 5000):
        with refused("CHALLENGE_NOT_FOUND"):
            await eve.get_challenge(typed)

    await play(bob, tried)
    assert (await log_of(bob, seat.match_id))[1:] == (await log_of(ann, tried.match_id))[1:]
    for who in (ann, bob):
        both = await who.get_challenge(code)
        (friend,) = both.tries
        assert (both.sent.total, friend.total, friend.verdict) == (view.totals[0],) * 2 + (0,)
    report = await bob.ranking.GetMatchReport(GetMatchReportRequest(match_id=tried.match_id))
    assert report.report.unrated == UNRATED_CONTEST
    with refused("CHALLENGE_PLAYED"):
        await bob.play_challenge(code)

    await eve.play(await eve.play_challenge(code, QUICK)).leave()
    assert [each.verdict for each in (await ann.get_challenge(code)).tries] == [-1, 0]
    assert len((await eve.get_challenge(code)).tries) == 1
    with refused("MATCH_PRIVATE"):
        await log_of(eve, tried.match_id)
    await block(ann, eve)
    with refused("CHALLENGE_NOT_FOUND"):
        await eve.get_challenge(code)
    export = await ann.accounts.ExportAccount(account_pb2.ExportAccountRequest())
    assert [len(each.tries) for each in export.challenges] == [1]

    await ann.accounts.DeleteAccount(account_pb2.DeleteAccountRequest())
    listed = await bob.challenges.ListChallenges(challenge_pb2.ListChallengesRequest())
    assert not listed.challenges


async def test_a_match_that_others_could_watch_or_that_was_left_is_no_challenge(guests):
    (ann,) = await guests(1)
    watched = type(QUICK)(allow_spectators=True)
    watched.MergeFrom(QUICK)
    seats = [await ann.play_solo(one_deal(2), settings=each) for each in (watched, QUICK)]
    await play_out(ann, seats[0])
    await ann.play(seats[1]).leave()
    for seat in seats:
        with refused("NO_CHALLENGE"):
            await ann.send_challenge(seat.match_id)
