import asyncio
import random
from functools import partial
from uuid import UUID

import grpc
import pytest

from harness.commands import command_here
from harness.past_matches import NEW_YEAR_MS, append_to_log, past_match
from harness.system import eventually
from harness.tables import start_table, until
from tests.replay.support import SHORT, archived, exported, ids_of, listed, refused, replay_as
from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.replay.v1 import admin_pb2
from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest, VoidMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.api.table.v1.view_pb2 import View
from trickhall.client import Client
from trickhall.client.tracker import merge_view
from trickhall.matches.results import mark_for_the_log
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.services.replay.formats.records import record_for
from trickhall.services.replay.verification import first_difference
from trickhall.wire.events import timestamp
from trickhall.wire.ids import new_id

# Field 99 of an Event, holding an empty message.
FUTURE_EVENT = b"\x9a\x06\x00"


@pytest.fixture
def system(archive_system):
    return archive_system


def operator(system, stub):
    return stub(system.connect(system.token(Role.OPERATOR)).channel)


async def test_a_replay_is_what_each_seat_was_sent_live_and_is_there_at_once(system):
    table = await start_table(system, Rules(Game.TRICK_CALL, seats=2))
    ready = asyncio.Barrier(2)

    async def play(seat):
        updates, chance = [], random.Random(seat)
        async with table.stream(seat) as match:
            async for update in match:
                # A turn restated with a new deadline is no step of the match.
                if update.snapshot or update.events:
                    updates.append(update)
                if update.snapshot:
                    await ready.wait()
                if match.view.turn.legal:
                    await match.act(chance.choice(match.view.turn.legal))
        return updates

    for seat, live in enumerate(await asyncio.gather(play(0), play(1))):
        replay = replay_as(system, Role.PLAYER, table.people[seat].id)
        request = pb.GetReplayRequest(match_id=table.id, viewpoint=pb.Viewpoint(seat=seat))
        steps = (await replay.GetReplay(request)).steps
        for update in live:
            update.view.turn.ClearField("deadline_in_ms")
        assert [step.update for step in steps] == live
        assert not any(step.hands for step in steps)


@pytest.mark.parametrize("seat", [None, 1])
async def test_the_state_at_any_version_is_the_sum_of_the_steps_before(system, seat):
    (match_id,) = await append_to_log(system, [past_match(SHORT)])
    replay, eyes, view = replay_as(system), pb.Viewpoint(seat=seat, open_cards=True), View()
    steps = (await replay.GetReplay(pb.GetReplayRequest(match_id=match_id, viewpoint=eyes))).steps
    assert [len(hand.cards) for hand in steps[0].hands] == [6, 6]
    for version, step in enumerate(steps, 1):
        merge_view(view, step.update)
        request = pb.GetStateRequest(match_id=match_id, viewpoint=eyes, version=version)
        state = (await replay.GetState(request)).step
        assert (state.update.view, state.hands, state.at) == (view, step.hands, step.at)
        assert list(view.hand.cards) == ([] if seat is None else step.hands[seat].cards)

    assert (await replay.GetState(pb.GetStateRequest(match_id=match_id))).step.update.view.result
    with refused("BAD_REQUEST"):
        await replay.GetState(pb.GetStateRequest(match_id=match_id, version=len(steps) + 1))
    with refused("BAD_REQUEST"):
        await replay.GetState(pb.GetStateRequest(match_id=match_id, viewpoint={"seat": 2}))


async def test_nothing_of_a_match_is_released_until_it_ends(system):
    table = await start_table(system, SHORT, mode=match_pb2.MODE_PUBLIC)
    player = table.people[0].id
    async with table.stream(0) as match:
        await until(match, lambda view: view.turn.legal)
    for role in (Role.PLAYER, Role.ANALYST, Role.OPERATOR):
        replay = replay_as(system, role, player)
        for call, request in (
            (replay.GetMatch, pb.GetMatchRequest),
            (replay.GetReplay, pb.GetReplayRequest),
            (replay.GetState, pb.GetStateRequest),
        ):
            with refused("MATCH_NOT_FOUND"):
                await call(request(match_id=table.id))
        assert await exported(replay, player_id=player) == []
        assert await listed(replay, player_id=player) == []

    await operator(system, TableAdminServiceStub).AbortMatch(AbortMatchRequest(match_id=table.id))
    (match,) = await exported(replay, player_id=player)
    assert (match.summary.ending, match.totals) == (match_pb2.ENDING_ABORTED, [0, 0])
    assert first_difference(record_for(match), match.log) is None


@pytest.mark.parametrize("mode", ["SOLO", "PRIVATE", "PUBLIC", "MATCHMADE"])
async def test_private_matches_are_open_to_their_players_and_staff_alone(system, mode):
    player, number = str(new_id()), match_pb2.Mode.Value(f"MODE_{mode}")
    (match_id,) = await archived(system, [past_match(SHORT, [player], mode=number)])
    is_public = mode in ("PUBLIC", "MATCHMADE")
    for role, subject, may in (
        (Role.PLAYER, player, True),
        (Role.ANALYST, None, True),
        (Role.OPERATOR, None, True),
        (Role.PLAYER, None, is_public),
        (Role.VOICE, player, is_public),
        (None, None, is_public),
    ):
        replay = replay_as(system, role, subject)
        assert await listed(replay, player_id=player) == [match_id] * may
        assert (match_id in await listed(replay, mode=number)) == may
        for call, request in (
            (replay.GetMatch, pb.GetMatchRequest(match_id=match_id)),
            (replay.GetReplay, pb.GetReplayRequest(match_id=match_id)),
            (replay.GetState, pb.GetStateRequest(match_id=match_id)),
        ):
            if may:
                await call(request)
            else:
                with refused("MATCH_PRIVATE"):
                    await call(request)

    assert (match_id in await listed(replay_as(system, None))) <= is_public
    assert ids_of(await exported(replay_as(system, Role.PLAYER, player))) == [match_id]
    assert await exported(replay_as(system, Role.PLAYER)) == []
    with refused("ROLE_NOT_ALLOWED"):
        await exported(replay_as(system, Role.PLAYER), player_id=player)
    with refused("TOKEN_MISSING"):
        await exported(replay_as(system, None))


async def test_search_agrees_with_a_plain_filter(system):
    chance, players = random.Random(1), [str(new_id()) for _ in range(3)]
    start = NEW_YEAR_MS + 10**8
    entries = [
        past_match(
            chance.choice([SHORT, Rules(Game.TRICK_CALL, seats=2)]),
            chance.sample(players, 2),
            mode=chance.randint(1, 4),
            ended_ms=start + chance.randrange(10),
        )
        for _ in range(40)
    ]
    await archived(system, entries)
    ended = sorted((entry.ended for entry in entries), key=lambda s: s.ended_at.ToMilliseconds())
    replay = replay_as(system)
    for _ in range(40):
        player, game, mode = chance.choice(["", *players]), chance.randrange(3), chance.randrange(5)
        since, until = sorted(start + chance.randrange(11) for _ in range(2))
        expected = [
            summary.setup.match_id
            for summary in ended
            if player in ["", *(who.player_id for who in summary.setup.seats)]
            and game in (0, summary.setup.rules.game)
            and mode in (0, summary.setup.mode)
            and since <= summary.ended_at.ToMilliseconds() < until
        ]
        wanted = {"player_id": player, "game": game, "mode": mode}
        wanted |= {"since": timestamp(since), "until": timestamp(until)}
        assert await listed(replay, **wanted) == expected[::-1]
        assert ids_of(await exported(replay, **wanted)) == expected


async def test_pages_stay_put_while_matches_keep_ending(system):
    player, replay = str(new_id()), replay_as(system)
    ids = await archived(system, [past_match(SHORT, [player]) for _ in range(9)])
    request, seen = pb.ListMatchesRequest(filter={"player_id": player}, page_size=3), []
    for _ in range(3):
        page = await replay.ListMatches(request)
        seen += ids_of(page.matches)
        request.page_token = page.next_page_token
        late = [past_match(SHORT, [player], ended_ms=NEW_YEAR_MS + skew) for skew in (-1, 1)]
        await archived(system, late)
    assert (seen, request.page_token) == (ids[::-1], "")
    assert page.matches[0].totals
    assert not page.matches[0].summary.sheet


async def test_an_export_resumes_from_any_cursor_with_the_set_that_it_began_with(system):
    player, replay = str(new_id()), replay_as(system)
    ids = await archived(system, [past_match(SHORT, [player]) for _ in range(150)])
    request = pb.ExportMatchesRequest(filter={"player_id": player})
    batches = [batch async for batch in replay.ExportMatches(request)]
    await archived(system, [past_match(SHORT, [player])])
    assert len(batches) > 2
    for batch in batches:
        rest = await exported(replay, batch.cursor, player_id=player)
        assert ids_of(rest) == ids[len(ids) - batch.remaining :]


@pytest.mark.parametrize(
    "request_",
    [
        {"page_token": "junk"},
        {"page_token": "é"},
        {"filter": {"player_id": "'; DROP TABLE matches"}},
        {"filter": {"since": {"seconds": 2**62}}},
    ],
)
async def test_a_bad_search_is_refused(system, request_):
    with refused("BAD_REQUEST"):
        await replay_as(system).ListMatches(pb.ListMatchesRequest(**request_))


@pytest.mark.parametrize("role", [Role.PLAYER, None])
async def test_costly_calls_are_rate_limited_for_each_player_or_address(system, role):
    def caller_at(address):
        request = pb.GetStateRequest(match_id=match_id, version=1)
        metadata = [("x-forwarded-for", address)]
        metadata += [("authorization", f"Bearer {system.token(role)}")] if role else []
        return partial(ReplayServiceStub(channel).GetState, request, metadata=metadata)

    async def limited(call, times):
        outcomes = await asyncio.gather(*(call() for _ in range(times)), return_exceptions=True)
        return {each.code() for each in outcomes if isinstance(each, Exception)}

    (match_id,) = await archived(system, [past_match(SHORT)])
    async with grpc.aio.insecure_channel(
        system.address, [("grpc.enable_http_proxy", 0)]
    ) as channel:
        greedy = caller_at("203.0.113.5")
        assert await eventually(lambda: limited(greedy, 50)) == {grpc.StatusCode.RESOURCE_EXHAUSTED}
        assert not await limited(caller_at("203.0.113.5" if role else "203.0.113.6"), 50)


async def test_a_match_that_an_older_release_filed_as_unreadable_is_read(system):
    player, replay = str(new_id()), replay_as(system)
    entry = past_match(Rules(Game.TRICK_CALL, 2, most_cards=2), [player])
    mark_for_the_log(entry.ended)
    (match_id,) = await archived(system, [entry])
    await system.sql("replay", "UPDATE matches SET unreadable = true WHERE match_id = $1", match_id)

    bare = (await replay.GetMatch(pb.GetMatchRequest(match_id=match_id))).match
    (whole,) = await exported(replay, player_id=player)
    assert (bare.unreadable, bare.HasField("log"), bare.summary.setup.staged_deals) == (0, 0, 0)
    assert first_difference(record_for(whole), whole.log) is None


async def test_an_unknown_event_is_kept_and_flagged_and_stops_nothing(system):
    player, replay = str(new_id()), replay_as(system)
    future, new_mode = past_match(SHORT, [player]), past_match(SHORT, [player], mode=9)
    future.log.commits[3].events.add().MergeFromString(FUTURE_EVENT)
    ids = await archived(system, [future, new_mode])

    first, second = await exported(replay, player_id=player)
    assert (first.unreadable, second.unreadable) == (True, True)
    assert first.log.commits[3].events[-1].SerializeToString() == FUTURE_EVENT
    assert first.summary.sheet == future.ended.sheet
    with refused("MATCH_QUARANTINED"):
        await replay.GetReplay(pb.GetReplayRequest(match_id=ids[0]))
    with refused("MATCH_PRIVATE"):
        await replay_as(system, None).GetMatch(pb.GetMatchRequest(match_id=ids[1]))
    status = await operator(system, ReplayAdminServiceStub).GetStatus(admin_pb2.GetStatusRequest())
    assert status.unreadable_matches >= 1
    assert status.log_sequence == (await system.sql("table", "SELECT sequence FROM log_head"))[0][0]


async def test_a_deleted_person_is_gone_and_the_others_keep_their_matches(system):
    stayer, replay = str(new_id()), replay_as(system)
    async with Client(system.address) as client:
        await client.sign_in_as_guest()
        leaver = client.player_id
        private = {"people": [leaver, stayer], "mode": match_pb2.MODE_PRIVATE}
        ids = await archived(system, [past_match(SHORT, **private)])
        assert await listed(client.replay, player_id=leaver) == ids
        await client.delete_account()

    async def is_forgotten():
        return not await listed(replay, player_id=leaver)

    await eventually(is_forgotten)
    ids += await archived(system, [past_match(SHORT, **private)])
    for _ in ("before a rebuild", "after it"):
        assert await is_forgotten()
        matches = await exported(replay_as(system, Role.PLAYER, stayer))
        assert ids_of(matches) == ids
        for match in matches:
            steps = await replay.GetReplay(pb.GetReplayRequest(match_id=ids_of([match])[0]))
            assert leaver not in f"{match} {steps}"
            assert record_for(match)["players"] == ["deleted", stayer]
            assert first_difference(record_for(match), match.log) is None
        query = "SELECT FROM matches WHERE $1 = ANY(players) OR position($2 IN summary) > 0"
        assert not await system.sql("replay", query, UUID(leaver), leaver.encode())
        await operator(system, ReplayAdminServiceStub).Rebuild(admin_pb2.RebuildRequest())


async def test_a_rebuild_restores_the_same_content_with_its_voidings(system):
    replay = replay_as(system)
    struck, kept = await archived(system, [past_match(SHORT), past_match(SHORT)])
    await operator(system, TableAdminServiceStub).VoidMatch(VoidMatchRequest(match_id=struck))
    before = await exported(replay)
    voided = ids_of(match for match in before if match.voided)
    assert struck in voided
    assert kept not in voided

    await system.sql("replay", "DELETE FROM matches WHERE game = $1", game_pb2.GAME_DEBERC)
    done = await command_here(system, "admin", "rebuild", "replay")
    assert done.returncode == 0, done.stderr
    assert await exported(replay) == before
    for role in (Role.ANALYST, Role.PLAYER):
        with refused("ROLE_NOT_ALLOWED"):
            admin = ReplayAdminServiceStub(system.connect(system.token(role)).channel)
            await admin.Rebuild(admin_pb2.RebuildRequest())


async def test_a_cursor_from_before_a_restore_is_refused(system):
    replay = replay_as(system)
    await archived(system, [past_match(SHORT), past_match(SHORT)])
    page = await replay.ListMatches(pb.ListMatchesRequest(page_size=1))
    await system.sql("table", "UPDATE log_head SET epoch = epoch + 1")
    await operator(system, ReplayAdminServiceStub).Rebuild(admin_pb2.RebuildRequest())
    with refused("ARCHIVE_RESTORED"):
        await replay.ListMatches(pb.ListMatchesRequest(page_token=page.next_page_token))
