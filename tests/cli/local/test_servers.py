import asyncio
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import asyncpg
import nats
import psutil
import pytest

from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres
from trickhall.errors import TrickhallError


@asynccontextmanager
async def started(server):
    try:
        await server.start()
        yield server
    finally:
        await server.stop()


@asynccontextmanager
async def connected(server):
    connect = asyncpg.connect if isinstance(server, Postgres) else nats.connect
    connection = await connect(server.url)
    try:
        yield connection
    finally:
        await connection.close()


async def append(server):
    """Stores one more entry, and says how many there are."""
    async with connected(server) as connection:
        if isinstance(server, Postgres):
            await connection.execute("CREATE TABLE IF NOT EXISTS t (); INSERT INTO t SELECT")
            return await connection.fetchval("SELECT count(*) FROM t")
        await connection.jetstream().add_stream(name="t", subjects=["t"])
        return (await connection.jetstream().publish("t", b"entry")).seq


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def family(server):
    parent = psutil.Process(server.pid)
    return [parent, *parent.children()]


@pytest.fixture(params=[Postgres, Nats])
async def server(request, tmp_path):
    """On a long and awkward path, under a folder that no other user may enter."""
    tmp_path.chmod(0o700)
    async with started(request.param(tmp_path / 'ігри "it\'s" $HOME' / ("x" * 200))) as server:
        yield server
    assert tmp_path.stat().st_mode & 0o777 == 0o700


@pytest.fixture
async def postgres(tmp_path):
    async with started(Postgres(tmp_path)) as server:
        yield server


async def test_data_and_url_outlast_a_stop_and_a_kill(server):
    url = server.url
    assert await append(server) == 1
    processes = family(server)
    await server.stop()
    assert not any(map(alive, processes))
    await server.start()
    assert await append(server) == 2
    os.kill(server.pid, signal.SIGKILL)
    await server.start()
    assert await append(server) == 3
    assert server.url == url


async def test_an_orphan_is_ended_even_if_frozen_and_a_neighbour_is_not(server, tmp_path):
    await append(server)
    orphans = family(server)
    orphans[0].suspend()
    kind = type(server)
    async with started(kind(tmp_path / "other")) as neighbour, started(kind(server.folder)) as heir:
        assert not any(map(alive, orphans))
        assert await append(heir) == 2
        assert await append(neighbour) == 1


async def test_a_copy_of_the_folder_runs_beside_the_original(server, tmp_path):
    await append(server)
    await server.stop()
    shutil.copytree(server.folder, tmp_path / "copy")
    await server.start()
    async with started(type(server)(tmp_path / "copy")) as copy:
        assert (await append(copy), await append(server)) == (2, 2)


async def test_only_loopback_is_served_and_the_command_line_has_no_password(server):
    password = (server.folder / "password").read_text()
    assert password not in " ".join(psutil.Process(server.pid).cmdline())
    port = int(server.address.rpartition(":")[2])
    if sys.platform == "linux":
        listening = [c.laddr for c in psutil.net_connections() if c.status == psutil.CONN_LISTEN]
        assert [address.ip for address in listening if address.port == port] == ["127.0.0.1"]


async def test_postgres_is_durable_and_wants_its_password(postgres):
    with pytest.raises(asyncpg.InvalidPasswordError):
        await asyncpg.connect(postgres.url, password="wrong")
    async with connected(postgres) as connection:
        names = ["fsync", "synchronous_commit", "server_encoding", "max_connections"]
        shown = [await connection.fetchval(f"SHOW {name}") for name in names]
    assert shown == ["on", "on", "UTF8", "200"]


async def test_nats_wants_its_password(tmp_path):
    async with started(Nats(tmp_path)) as server:
        with pytest.raises(nats.errors.Error, match="Authorization Violation"):
            await nats.connect(f"nats://{server.address}", allow_reconnect=False)


async def test_postgres_logs_no_rows(postgres):
    async with connected(postgres) as connection:
        await connection.execute("CREATE TABLE deals (hand text CHECK (false))")
        with pytest.raises(asyncpg.CheckViolationError):
            await connection.execute("INSERT INTO deals VALUES ('AS KS QS')")
    log = postgres.log.read_text()
    assert "violates check constraint" in log
    assert "AS KS QS" not in log


async def test_a_stale_lock_that_names_a_stranger_harms_nobody(postgres):
    lock = postgres.cluster / "postmaster.pid"
    rest = lock.read_text().partition("\n")[2]
    await postgres.stop()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=postgres.cluster) as stranger:
        lock.write_text(f"{stranger.pid}\n{rest}")
        await postgres.start()
        assert await append(postgres) == 1
        assert stranger.poll() is None


async def test_a_start_cut_short_leaves_nothing_in_the_way(tmp_path):
    server = Postgres(tmp_path)
    starting = asyncio.create_task(server.start())
    while not any(tmp_path.glob("draft-*")) and not starting.done():
        await asyncio.sleep(0)
    starting.cancel()
    await asyncio.wait([starting])
    async with started(server):
        assert await append(server) == 1
    assert not any(tmp_path.glob("draft-*"))


async def test_a_server_that_cannot_start_says_why(postgres):
    await postgres.stop()
    (postgres.cluster / "postgresql.auto.conf").write_text("no_such_setting = 1\n")
    with pytest.raises(TrickhallError, match=r"(?s)did not start.*no_such_setting"):
        await postgres.start()


async def test_a_server_that_dies_is_started_again(tmp_path):
    async with started(Nats(tmp_path)) as server:
        reports, first = [], server.pid
        keeper = asyncio.create_task(server.keep_running(reports.append))
        os.kill(first, signal.SIGKILL)
        while server.pid == first:
            await asyncio.sleep(0.02)
        keeper.cancel()
        await asyncio.wait([keeper])
    assert reports == ["nats-server stopped; starting it again"]


AS_NOBODY = """
import asyncio, os, sys
from pathlib import Path
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres

async def cycle(folder):
    for server in Postgres(folder / "postgres"), Nats(folder / "nats"):
        await server.start()
        await server.stop()

# Once as root, to import everything: Python itself may lie out of the user's reach.
asyncio.run(cycle(Path(sys.argv[1], "root")))
os.setuid(os.stat(sys.argv[1]).st_uid)
os.environ.update(PATH="/usr/bin:/bin", HOME=sys.argv[1])
asyncio.run(cycle(Path(sys.argv[1], "user")))
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already ran as an ordinary user")
def test_an_ordinary_user_runs_both_servers():
    nobody = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        shutil.chown(home, nobody.pw_uid)
        subprocess.run([sys.executable, "-c", AS_NOBODY, home], cwd=home, check=True)
        assert Path(home, "user/postgres/cluster/PG_VERSION").owner() == "nobody"


async def test_a_damaged_cluster_is_named_and_left_alone(tmp_path):
    server = Postgres(tmp_path)
    (server.cluster / "base").mkdir(parents=True)
    with pytest.raises(TrickhallError, match="is not a PostgreSQL cluster"):
        await server.start()
    assert list(server.cluster.iterdir()) == [server.cluster / "base"]
