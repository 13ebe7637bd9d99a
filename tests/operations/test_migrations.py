import asyncio
import re
from hashlib import sha256
from uuid import uuid4

import asyncpg

from harness.system import ROOT, eventually
from trickhall.api.lobby.v1.account_pb2 import RefreshRequest
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.admin_pb2 import RotateKeysRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.play_pb2 import ListMatchesRequest
from trickhall.api.lobby.v1.play_pb2_grpc import PlayServiceStub
from trickhall.runtime.database import _migrations_of, has_schema, migrate, schema_of
from trickhall.runtime.host import installed_services
from trickhall.runtime.tokens import Role

FIRST = {"0001": "CREATE TABLE things (id int); INSERT INTO things VALUES (1)"}
SECOND = FIRST | {"0002": "ALTER TABLE things ADD colour text"}


async def run(pool, scripts):
    async with pool.acquire() as connection:
        await migrate(connection, "ours", scripts)


def pool_of(system):
    settings = {"search_path": "ours"}
    return asyncpg.create_pool(
        system.database_url, min_size=4, max_size=4, server_settings=settings
    )


async def test_pods_of_two_releases_that_start_together_apply_each_script_once(own_system):
    async with pool_of(own_system) as pool:
        await asyncio.gather(*(run(pool, scripts) for scripts in (FIRST, SECOND) * 2))
        await run(pool, FIRST)

        assert [tuple(row) for row in await pool.fetch("TABLE things")] == [(1, None)]


async def test_a_migration_that_waits_for_a_lock_does_not_hold_up_the_running_release(own_system):
    waiting = "SELECT true FROM pg_locks WHERE relation = 'things'::regclass AND NOT granted"
    async with pool_of(own_system) as pool:
        await run(pool, FIRST)
        async with pool.acquire() as slow, slow.transaction():
            await slow.execute("TABLE things")
            upgrade = asyncio.create_task(run(pool, SECOND))
            await eventually(lambda: pool.fetchval(waiting))

            await pool.execute("INSERT INTO things (id) VALUES (2)", timeout=30)
            assert not upgrade.done()
        await upgrade

        assert await pool.fetchval("SELECT count(*) FROM things WHERE colour IS NULL") == 2


async def start_as_the_first_release(system, service):
    scripts = {name: text for name, text in _migrations_of(service).items() if "/0001" in name}
    schema = schema_of(service)
    options = {"min_size": 1, "server_settings": {"search_path": schema}}
    async with asyncpg.create_pool(system.database_url, **options) as pool, pool.acquire() as one:
        await migrate(one, schema, scripts)


async def test_the_first_releases_database_is_upgraded_and_its_players_stay_signed_in(own_system):
    system, player_id, session_id = own_system, uuid4(), uuid4()
    services = list(filter(has_schema, installed_services()))
    refresh_token = f"{session_id.hex}.secret"
    for service in services:
        await start_as_the_first_release(system, service)
    await system.sql("lobby", "INSERT INTO players VALUES ($1, 'Ann', 'ann', 1)", player_id)
    await system.sql(
        *("lobby", "INSERT INTO sessions VALUES ($1, $2, 'salt', $3)"),
        *(session_id, player_id, sha256(refresh_token.encode()).digest()),
    )
    access_token = system.token(Role.PLAYER, str(player_id))

    await system.start(*services)
    admin = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await admin.RotateKeys(RotateKeysRequest())

    accounts = AccountServiceStub(system.connect().channel)
    login = (await accounts.Refresh(RefreshRequest(refresh_token=refresh_token))).login
    assert login.player_id == str(player_id)
    for token in (access_token, login.access_token):
        listed = PlayServiceStub(system.connect(token).channel).ListMatches(ListMatchesRequest())
        assert not (await listed).ListFields()
    for service in services:
        await start_as_the_first_release(system, service)  # As a rollback does.
        applied = await system.sql(service, "SELECT name FROM migrations")
        assert {row["name"] for row in applied} == _migrations_of(service).keys()


def test_later_migrations_take_nothing_away_unless_they_say_that_it_is_unused():
    scripts = [
        path for top in ("src", "services") for path in (ROOT / top).rglob("migrations/*.sql")
    ]
    takes_away = re.compile(r"\b(DROP|RENAME|SET NOT NULL|ALTER (COLUMN )?\w+ TYPE)\b", re.I)

    assert scripts
    assert not [
        path
        for path in scripts
        if not path.name.startswith("0001")
        and takes_away.search(re.sub("--.*", "", text := path.read_text()))
        and "-- unused since" not in text
    ]
