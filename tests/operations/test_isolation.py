"""With the credentials that `admin secrets` gives it, a service reaches only what is its own."""

import ssl
from contextlib import asynccontextmanager

import asyncpg
import nats
import pytest

from harness.hardened import tls_address
from harness.system import eventually, sent_to_nats
from harness.tables import new_person, start_table, stored_commits
from trickhall.api.game.v1.match_pb2 import ACTOR_BOT
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.bus import RECALL_SUBJECT
from trickhall.runtime.feeds import LOG_FEED
from trickhall.wire.refusal import Refusal

LOG = LOG_FEED.stream


@asynccontextmanager
async def on_the_bus_as(system, service):
    """A connection with the service's own login, and the list of what NATS has refused it."""
    refused = []

    async def note(error):
        refused.append(str(error).lower())

    connection = await nats.connect(
        system.settings_of(service)["nats_url"],
        tls=ssl.create_default_context(cafile=system.authority),
        inbox_prefix=f"_INBOX.trickhall-{service}",
        error_cb=note,
    )
    try:
        yield connection, refused
    finally:
        await connection.close()


async def play_across_replicas(system):
    replicas = [tls_address(p) for p in system.processes if p.services == ("table",)]
    people = [new_person(system, address) for address in replicas]
    table = await start_table(system, Rules(Game.DEBERC, 3, target=0), people)
    await table.play_out()
    return table


async def test_the_services_have_every_right_that_they_need(hardened):
    table = await play_across_replicas(hardened)

    async def heard_by_replay_over_nats():
        async with on_the_bus_as(hardened, "replay") as (bus, _):
            return (await bus.jetstream().consumer_info(LOG, "replay")).ack_floor.stream_seq

    assert ACTOR_BOT in {commit.actor for commit in await stored_commits(hardened, table.id)}
    assert await eventually(heard_by_replay_over_nats)
    assert not [p.log for p in hardened.processes if "NATS refused" in p.log]


async def test_a_request_that_reaches_a_replica_in_two_groups_may_be_answered_in_both(hardened):
    async with (
        on_the_bus_as(hardened, "replay") as (replay, refused),
        on_the_bus_as(hardened, "ai") as (ai, _),
    ):
        groups = [await replay.subscribe(RECALL_SUBJECT, name) for name in ("old", "new")]
        await sent_to_nats(replay)
        await ai.publish(RECALL_SUBJECT, reply=ai.new_inbox())
        for request in [await group.next_msg(30) for group in groups]:
            await request.respond(b"")
        await replay.publish("forbidden")

        await eventually(lambda: refused)

    assert "forbidden" in refused[0]


@pytest.mark.parametrize("service", ["ai", "voice", "lobby", "ranking"])
async def test_no_hand_can_be_read_on_the_bus(hardened, service):
    subjects = [">", "trickhall.>", LOG_FEED.subject, "trickhall.relay.*", "_INBOX.>"]
    subjects += ["_INBOX.trickhall-table.>", "_INBOX.trickhall-replay.>"]
    subjects += [] if service == "ai" else ["trickhall.ai.move"]
    requests = [
        f"$JS.API.STREAM.MSG.GET.{LOG}",
        f"$JS.API.DIRECT.GET.{LOG}",
        f"$JS.API.STREAM.SNAPSHOT.{LOG}",
        f"$JS.API.CONSUMER.CREATE.{LOG}",
        f"$JS.API.CONSUMER.CREATE.{LOG}.{service}.{LOG_FEED.subject}",
        f"$JS.API.CONSUMER.MSG.NEXT.{LOG}.replay",
        "$JS.API.STREAM.CREATE.COPY",
        "trickhall.relay.anyone",
    ]
    async with on_the_bus_as(hardened, service) as (bus, refused):
        for subject in subjects:
            await bus.subscribe(subject)
        for subject in requests:
            await bus.publish(subject, b"{}", reply=bus.new_inbox())

        await eventually(lambda: len(refused) >= len(subjects + requests))

    for subject in subjects + requests:
        assert any(f'to "{subject.lower()}"' in error for error in refused), subject


@pytest.mark.parametrize("service", ["voice", "lobby", "ranking", "replay"])
async def test_no_other_role_can_read_tables_schema(hardened, service):
    connection = await asyncpg.connect(hardened.settings_of(service)["database_url"])
    try:
        for statement in (
            "SELECT * FROM trickhall_table.commits",
            "SELECT * FROM trickhall_table.entries",
            "SET ROLE trickhall_table",
        ):
            with pytest.raises(asyncpg.InsufficientPrivilegeError):
                await connection.execute(statement)
    finally:
        await connection.close()


async def test_voices_token_does_not_open_the_log(hardened):
    token = hardened.bundles["trickhall-voice"]["voice.token"]
    table = TableInternalServiceStub(hardened.connect(token).channel)

    with pytest.raises(Refusal) as caught:
        await table.ReadLog(ReadLogRequest(with_commits=True))

    assert caught.value.reason == "ROLE_NOT_ALLOWED"


def test_each_pod_gets_only_its_own_files(hardened):
    common = {"public-keys.json", "ca.crt", "tls.crt", "tls.key"}
    stored = {"nats-url", "database-url", "database-ca.crt"}
    own = {name: set(files) - common for name, files in hardened.bundles.items()}
    kept_back = ("root.key", "next-player.key", "operator.token", "tls/ca.key")
    given = {text for files in hardened.bundles.values() for text in files.values()}

    assert own["trickhall-web"] == set()
    assert own["trickhall-ai"] == {"nats-url"}
    assert own["trickhall-table"] == stored | {"table.token"}
    assert own["trickhall-lobby"] == stored | {"lobby.token", "player.key"}
    assert own["trickhall-voice"] == stored | {"voice.token", "turn-secret"}
    assert not given & {(hardened.data.secrets / name).read_text() for name in kept_back}
