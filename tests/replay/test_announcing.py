"""Other programs following results: by the stream, by the commands, and by webhooks."""

import asyncio
import json
import signal
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import duckdb
import pytest
from aiohttp import web
from standardwebhooks import Webhook

from harness.commands import command_here
from harness.past_matches import past_match
from harness.system import eventually, free_port
from harness.tables import internal, start_table
from tests.replay.support import SHORT, archived, refused, replay_as
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.account_pb2 import DeleteAccountRequest
from trickhall.api.replay.v1 import webhooks_pb2
from trickhall.api.replay.v1.admin_pb2 import RebuildRequest
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.api.replay.v1.results_pb2 import FollowResultsRequest
from trickhall.api.replay.v1.results_pb2_grpc import ResultsServiceStub
from trickhall.api.replay.v1.webhooks_pb2_grpc import WebhookAdminServiceStub
from trickhall.api.table.v1.admin_pb2 import VoidMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.api.table.v1.internal_pb2 import OpenSealRequest
from trickhall.api.voice.v1.chat_pb2 import ReportPlayerRequest
from trickhall.api.voice.v1.chat_pb2_grpc import ChatServiceStub
from trickhall.client import Client
from trickhall.runtime.tokens import Role
from trickhall.services.replay.announcing.courier import RETRY_SECONDS
from trickhall.services.replay.cli.sources import read_file
from trickhall.wire.ids import new_id


@pytest.fixture
def system(archive_system):
    return archive_system


def as_role(system, stub, role=Role.OPERATOR):
    return stub(system.connect(system.token(role)).channel)


async def ended(system, player, count=1):
    now_ms = int(datetime.now(UTC).timestamp() * 1000) + 1
    return await archived(
        system, [past_match(SHORT, [player], ended_ms=now_ms) for _ in range(count)]
    )


async def void(system, match_id):
    request = VoidMatchRequest(match_id=match_id, reason=match_pb2.VOID_REASON_SERVER_FAULT)
    await as_role(system, TableAdminServiceStub).VoidMatch(request)
    wanted = GetMatchRequest(match_id=match_id)

    async def is_void():
        return (await replay_as(system).GetMatch(wanted)).match.voided

    await eventually(is_void)


async def sealed_match(system):
    """Its table, and a function that opens its seal."""
    seal = f"day/{new_id()}"
    contest = match_pb2.Contest(kind=match_pb2.CONTEST_KIND_DAILY, id="a-day", seal=seal)
    table = await start_table(system, SHORT, 1, contest=contest, mode=match_pb2.MODE_CONTEST)
    await table.play_out()
    return table, lambda: internal(system).OpenSeal(OpenSealRequest(seal=seal))


async def followed(system, count, player, cursor="", role=Role.ANALYST):
    request = FollowResultsRequest(filter={"player_id": player}, cursor=cursor, with_logs=True)
    stream, found = as_role(system, ResultsServiceStub, role).FollowResults(request), []
    async for response in stream:
        found += response.announcements
        if len(found) >= count:
            await stream.aclose()
    return found


def gist(announcement):
    kind = announcement.WhichOneof("kind")
    part = getattr(announcement, kind)
    return kind, part.match_id if "match_id" in part.DESCRIPTOR.fields_by_name else (
        part.summary.setup.match_id
    )


async def test_the_stream_resumes_from_any_result_through_a_rebuild_with_no_gap_or_repeat(system):
    player = str(new_id())
    first = await ended(system, player, 70)
    await ended(system, str(new_id()))
    await void(system, first[1])
    live = asyncio.create_task(followed(system, 72, player))
    (last,) = await ended(system, player)

    whole = await live
    expected = [("match_ended", each) for each in first]
    expected += ("match_voided", first[1]), ("match_ended", last)
    assert list(map(gist, whole)) == expected
    await as_role(system, ReplayAdminServiceStub).Rebuild(RebuildRequest())
    for had in (1, 64, 70, 71):
        assert await followed(system, 72 - had, player, whole[had - 1].cursor) == whole[had:]

    for cursor, reason in (("x", "BAD_REQUEST"), ("7-1", "ARCHIVE_RESTORED")):
        with refused(reason):
            await followed(system, 1, player, cursor)
    with refused("ROLE_NOT_ALLOWED"):
        await followed(system, 1, player, role=Role.PLAYER)


@pytest.mark.parametrize(
    "mode", [match_pb2.MODE_CONTEST, 0], ids=["filed by us", "filed by release 0.1"]
)
async def test_a_sealed_matchs_cards_come_once_with_its_opening(system, mode):
    table, open_seal = await sealed_match(system)
    filing = "UPDATE matches SET mode = $2 WHERE match_id = $1 RETURNING true"
    await eventually(lambda: system.sql("replay", filing, table.id, mode))
    player = table.people[0].id
    (cover,) = await followed(system, 1, player)
    assert cover.match_ended.sealed
    assert "CARD_" not in str(cover)

    await open_seal()
    again, opening = await followed(system, 2, player)
    assert again == cover
    assert (gist(opening), opening.match_opened.sealed) == (("match_opened", table.id), False)
    assert "CARD_" in str(opening)


async def test_a_followed_file_is_whole_after_kill_9_of_the_command_and_the_server(
    own_system, tmp_path
):
    system, player, out = own_system, str(new_id()), tmp_path / "all.jsonl"
    server = await system.start("table", "lobby", "replay")
    words = ["replay", "export", "--follow", "--out", str(out)]

    def start():
        command = sys.executable, "-m", "trickhall", *words
        return asyncio.create_subprocess_exec(*command, env=system.environment())

    def holds(ids):
        return lambda: out.exists() and out.read_text().count("\n") == len(ids)

    ids, follower = await ended(system, player, 3), await start()
    try:
        await eventually(holds(ids))
        assert "another command" in (await command_here(system, *words)).stderr
        follower.kill()
        await follower.wait()
        with out.open("a") as file:
            file.write('{"id": "cut sh')
        ids += await ended(system, player, 2)
        follower = await start()
        await eventually(holds(ids))
        await server.kill()
        await server.start()
        ids += await ended(system, player)
        await eventually(holds(ids))
    finally:
        follower.send_signal(signal.SIGTERM)
    assert await follower.wait() == 0
    assert [found.record["id"] for found in read_file(str(out))] == ids
    assert "other options" in (await command_here(system, *words, "--game", "deberc")).stderr


async def test_a_second_parquet_export_adds_what_is_new_and_equals_a_whole_one(system, tmp_path):
    table, open_seal = await sealed_match(system)
    player = table.people[0].id

    async def export(folder, *more):
        words = "--format", "parquet", "--out", tmp_path / folder, "--player", player
        return (await command_here(system, "replay", "export", *words, *more)).stderr

    def rows(folder):
        return [
            duckdb.sql(f"SELECT COLUMNS(*)::text FROM '{tmp_path / folder / name}'").fetchall()
            for name in ("matches.parquet", "deals.parquet", "moves.parquet")
        ]

    (early,) = await ended(system, player)
    assert "Wrote 2 matches" in await export("kept")
    await open_seal()
    await ended(system, player, 2)
    assert "Added 2 matches" in await export("kept")
    before = (tmp_path / "kept" / "matches.parquet").read_bytes()
    await void(system, early)
    await ended(system, player)
    assert "Added 1 match " in await export("kept")
    # As if that run had been cut off before its last file was in place.
    (tmp_path / "kept" / "matches.parquet").write_bytes(before)
    assert "Added 1 match " in await export("kept")
    assert "Added 0 matches" in await export("kept")

    assert "Wrote 5 matches" in await export("whole")
    assert rows("kept") == rows("whole")

    for until, second in (("2999-01-01", "Added 0 matches"), ("now", "--until meant")):
        assert "Wrote 5 matches" in await export(until, "--until", until)
        assert second in await export(until, "--until", until)
    assert "other options" in await export("kept", "--game", "deberc")


async def test_a_player_deleted_between_two_exports_is_one_person_in_the_folder(system, tmp_path):
    async with Client(system.address) as leaver:
        people = [str(new_id()), (await leaver.sign_in_as_guest()).profile.player_id]
        words = "replay", "export", "--format", "parquet", "--out", tmp_path, "--player", people[0]
        await archived(system, [past_match(SHORT, people, mode=match_pb2.MODE_MATCHMADE)])
        await command_here(system, *words)
        (last,) = await archived(system, [past_match(SHORT, people, mode=match_pb2.MODE_MATCHMADE)])
        await leaver.accounts.DeleteAccount(DeleteAccountRequest())

    async def is_forgotten():
        return (
            await replay_as(system).GetMatch(GetMatchRequest(match_id=last))
        ).match.former_players

    await eventually(is_forgotten)
    assert "Added 1 match " in (await command_here(system, *words)).stderr
    query = f"SELECT player_ids[2], former_players[2] FROM '{tmp_path}/matches.parquet'"
    first, second = duckdb.sql(query).fetchall()
    assert first == second == (None, first[1] or "an alias")


@asynccontextmanager
async def receivers():
    """A mock whose paths answer with the status in `answers`, or else never."""
    answers, received, port = {}, [], free_port()

    async def receive(request):
        received.append((request.path, dict(request.headers), await request.read()))
        if request.path not in answers:
            await asyncio.Event().wait()
        return web.Response(status=answers[request.path], headers={"location": "/elsewhere"})

    runner = web.ServerRunner(web.Server(receive), shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    try:
        yield f"http://127.0.0.1:{port}", answers, received
    finally:
        await runner.cleanup()


async def test_webhooks_are_signed_retried_listed_and_resent_beside_a_dead_one(system):
    async def webhooks(*words):
        done = await command_here(system, "admin", "webhooks", *words, "--json")
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]

    def bodies(path, secret):
        verify = Webhook(secret).verify
        return [verify(body, headers) for at, headers, body in received if at == path]

    player = str(new_id())
    await ended(system, player)
    async with receivers() as (site, answers, received):
        answers |= {"/good": 204, "/flaky": 307}
        secrets = {}
        for path, *more in (("/dead",), ("/good",), ("/flaky", "--events", "match.voided")):
            secrets[path] = (await webhooks("--add", f" {site}{path} ", *more))[0]["secret"]
        assert (await webhooks("--add", f"{site}/good"))[0]["secret"] == secrets["/good"]
        (match_id,) = await ended(system, player)
        await void(system, match_id)

        report = ReportPlayerRequest(player_id=player, reason="REPORT_REASON_SPAM", comment="oaf")
        await as_role(system, ChatServiceStub, Role.PLAYER).ReportPlayer(report)

        await eventually(lambda: len(bodies("/good", secrets["/good"])) == 3)
        told = {body["type"]: body["data"] for body in bodies("/good", secrets["/good"])}
        assert told["match.ended"]["summary"]["setup"]["matchId"] == match_id
        assert told["match.voided"]["matchId"] == match_id
        assert told["report.made"].keys() == {"number", "madeAt", "playerId", "reason"}
        assert told["report.made"]["playerId"] == player
        assert "CARD_" not in str(told)

        async def failure():
            return (await eventually(lambda: webhooks("--failures", f"{site}/flaky")))[0]

        async def is_given_up():
            return "retry_at" not in await failure()

        assert (await failure())["cause"] == "HTTP 307"
        last_try = "UPDATE deliveries SET attempts = $1, due_at = now() WHERE cause = 'HTTP 307'"
        await system.sql("replay", last_try, len(RETRY_SECONDS))
        await eventually(is_given_up)
        assert [each["given_up"] for each in await webhooks()] == [0, 0, 1]

        answers["/flaky"], tries = 200, len(bodies("/flaky", secrets["/flaky"]))
        message_id = (await failure())["message_id"]
        await webhooks("--resend", f"{site}/flaky", message_id)
        await eventually(lambda: len(bodies("/flaky", secrets["/flaky"])) > tries)
        assert {h["webhook-id"] for path, h, _ in received if path == "/flaky"} == {message_id}
        assert {path for path, *_ in received} == {"/dead", "/good", "/flaky"}
        for path in secrets:
            await webhooks("--remove", f"{site}{path}")
    assert await webhooks() == []
    assert "127.0.0.1" not in (await command_here(system, "admin", "audit")).stdout


async def test_only_an_operator_sets_a_webhook_and_a_bad_one_is_refused(system):
    add = webhooks_pb2.AddWebhookRequest
    with refused("ROLE_NOT_ALLOWED"):
        await as_role(system, WebhookAdminServiceStub, Role.ANALYST).AddWebhook(add(url="x"))
    for url in ("", "example", "ftp://example/", "http://", "http://[", "http://a:b/"):
        with refused("BAD_REQUEST"):
            await as_role(system, WebhookAdminServiceStub).AddWebhook(add(url=url))
    with refused("BAD_REQUEST"):
        request = add(url="http://127.0.0.1/", events=["match.begun"])
        await as_role(system, WebhookAdminServiceStub).AddWebhook(request)
