"""Links to matches: what they show, to whom, and until when."""

import json

import pytest

from harness.past_matches import past_match
from harness.system import eventually
from harness.tables import internal, start_table
from tests.replay.support import SHORT, archived, refused, replay_as
from trickhall.api.game.v1 import match_pb2
from trickhall.api.replay.v1 import admin_pb2
from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.table.v1.internal_pb2 import OpenSealRequest
from trickhall.client import Client, ShareLink
from trickhall.errors import TrickhallError
from trickhall.matches.state import states_of
from trickhall.rules import Game, Rules
from trickhall.rules.records import judge_record
from trickhall.runtime.tokens import Role
from trickhall.services.replay.cli.moments import moments_of
from trickhall.services.replay.cli.share import place_in
from trickhall.services.replay.formats.records import record_for
from trickhall.wire.ids import new_id

CODE = "0123456789abcdef" * 2


@pytest.fixture
def system(archive_system):
    return archive_system


def opened(system, code, seat=None):
    request = pb.GetSharedReplayRequest(code=code, seat=seat)
    return replay_as(system, None).GetSharedReplay(request)


async def test_a_private_tables_link_shows_one_seat_and_nothing_of_the_others(system):
    me, other = str(new_id()), str(new_id())
    entry = past_match(SHORT, [other, me], mode=match_pb2.MODE_PRIVATE)
    (match_id,) = await archived(system, [entry])
    mine, theirs = (replay_as(system, Role.PLAYER, each) for each in (me, other))
    sharing = pb.ShareMatchRequest(match_id=match_id)
    with refused("MATCH_PRIVATE"):
        await replay_as(system, Role.PLAYER).ShareMatch(sharing)
    share = (await mine.ShareMatch(sharing)).share
    assert (await mine.ShareMatch(sharing)).share == share

    shown = await opened(system, share.code.upper(), seat=0)
    seen = await mine.GetReplay(pb.GetReplayRequest(match_id=match_id, viewpoint={"seat": 1}))
    assert shown.reach == pb.REACH_OWN_SEAT
    assert shown.steps[1:-1] == seen.steps[1:-1]
    assert shown.steps[0].update.view.hand == seen.steps[0].update.view.hand
    assert not any(step.hands for step in shown.steps) and not shown.match.HasField("log")
    secrets = other, match_id, seen.steps[-1].update.view.result.seed
    assert me in str(shown) and not any(secret in str(shown) for secret in secrets)

    withdrawal = pb.WithdrawShareRequest(code=share.code)
    await theirs.WithdrawShare(withdrawal)
    operator = system.connect(system.token(Role.OPERATOR)).channel
    await ReplayAdminServiceStub(operator).Rebuild(admin_pb2.RebuildRequest())
    assert await opened(system, share.code) == shown
    await mine.WithdrawShare(withdrawal)
    again = (await mine.ShareMatch(sharing)).share
    await system.sql("replay", "UPDATE shares SET epoch = epoch - 1 WHERE code = $1", again.code)
    for code in (share.code, again.code, ""):
        with refused("SHARE_NOT_FOUND"):
            await opened(system, code)
    await opened(system, (await mine.ShareMatch(sharing)).share.code)


async def test_a_link_waits_for_its_match_to_end_and_for_its_seal_to_open(system):
    seal = f"test/{new_id()}"
    contest = match_pb2.Contest(kind=match_pb2.CONTEST_KIND_DAILY, id="secret-id", seal=seal)
    table = await start_table(system, SHORT, 1, contest=contest)
    mine = replay_as(system, Role.PLAYER, table.people[0].id)
    with refused("MATCH_NOT_FOUND"):
        await mine.ShareMatch(pb.ShareMatchRequest(match_id=table.id))
    await table.play_out()
    share = (await mine.ShareMatch(pb.ShareMatchRequest(match_id=table.id))).share
    with refused("MATCH_SEALED"):
        await opened(system, share.code)
    await internal(system).OpenSeal(OpenSealRequest(seal=seal))
    shown = await opened(system, share.code, seat=1)
    assert shown.reach == pb.REACH_ALL_CARDS
    assert len(shown.steps[0].hands) == 2 and shown.steps[0].update.view.table.seat == 1
    assert "secret-id" not in str(shown) and seal not in str(shown)


async def test_links_are_exported_and_go_with_the_account(system):
    async with Client(system.address) as me:
        await me.sign_in_as_guest()
        ids = await archived(system, [past_match(SHORT, [me.player_id]) for _ in range(2)])
        with refused("NOT_SEATED"):
            await replay_as(system, Role.PLAYER).ShareMatch(pb.ShareMatchRequest(match_id=ids[0]))
        links = [await me.share_match(match_id) for match_id in ids]
        assert (await me.open_share(links[0])).match.summary.setup.match_id == ids[0]
        first = await me.replay.ListShares(pb.ListSharesRequest(page_size=1))
        rest = await me.replay.ListShares(pb.ListSharesRequest(page_token=first.next_page_token))
        codes = [share.code for share in (*first.shares, *rest.shares)]
        assert sorted(codes) == sorted(link.code for link in links)
        exported = json.loads(await me.export_data())
        assert [share["code"] for share in exported["replay"]["shares"]] == codes
        await me.delete_account()

    async def are_gone():
        return not await system.sql("replay", "SELECT FROM shares WHERE code = ANY($1)", codes)

    await eventually(are_gone)


@pytest.mark.parametrize("rules", [SHORT, Rules(Game.TRICK_CALL, 2, most_cards=3)])
async def test_a_link_opens_after_the_move_that_was_named(system, rules):
    (match_id,) = await archived(system, [past_match(rules)])
    request = pb.GetMatchRequest(match_id=match_id, with_log=True)
    match = (await replay_as(system).GetMatch(request)).match
    games = {state.version: state.game for state in states_of(match.log.commits)}
    for state, _, moves in moments_of(judge_record(record_for(match))):
        version, at_trick = place_in(match, f"{state.deal.number + 1}:{len(moves)}")
        if at_trick:
            assert (
                len(games[version - 1].sheet) + 1 == len(games[version].sheet) == len(state.sheet)
            )
        else:
            assert games[version] == state


def test_a_link_is_read_as_people_paste_it():
    link = ShareLink(CODE, 2, 57, at_trick=True)
    assert link.url("https://cards.example/") == f"https://cards.example/#/shared/{CODE}/2/57t"
    for ending in ("", "/", ". \n"):
        assert ShareLink.parse(f" {link.url('http://a').upper()}{ending}") == link
    assert ShareLink.parse(CODE) == ShareLink(CODE)
    with pytest.raises(TrickhallError, match="not a link"):
        ShareLink.parse(CODE[:-1])


@pytest.mark.long
async def test_the_terminal_shares_opens_and_withdraws(system):
    async def replay(*words):
        return await system.command("replay", *words, "--as", "Sharer", stdin="\nq\n")

    assert "no matches" in (await replay("share")).stderr
    ((me,),) = await system.sql("lobby", "SELECT id::text FROM players WHERE name = 'Sharer'")
    (match_id,) = await archived(system, [past_match(SHORT, [me], mode=match_pb2.MODE_PRIVATE)])
    made = await replay("share", match_id, "--at", "1:8", "--site", "https://cards.example")
    assert "not the others' names or hands" in made.stderr
    shown = (await replay("open", made.stdout, "--step")).stdout
    assert f"Step {ShareLink.parse(made.stdout).version} of" in shown and shown.count("Step ") == 2
    assert "Sharer" in shown and "Player 2" in shown
    assert "no longer works" in (await replay("withdraw", made.stdout)).stdout
    assert "withdrawn" in (await replay("open", made.stdout)).stderr
