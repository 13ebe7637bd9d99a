import asyncio

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from harness.hardened import as_superuser
from harness.system import eventually, free_port
from harness.tables import internal
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.wire.refusal import Refusal


async def probe(process, name=""):
    """As the kubelet does: no TLS and no token."""
    async with grpc.aio.insecure_channel(process.settings["health_listen"]) as channel:
        try:
            answer = await HealthStub(channel).Check(HealthCheckRequest(service=name), timeout=10)
        except grpc.aio.AioRpcError:
            return None
    return HealthCheckResponse.ServingStatus.Name(answer.status)


async def becomes(process, status, name=""):
    async def holds():
        return await probe(process, name) == status

    return await eventually(holds)


async def test_probes_need_no_tls_where_grpc_has_it(hardened):
    for process in hardened.processes:
        assert await becomes(process, "SERVING")


async def test_readiness_follows_what_each_service_needs_and_liveness_does_not(own_system):
    table, ai = (
        own_system.add(name, health_listen=f"127.0.0.1:{free_port()}") for name in ("table", "ai")
    )
    ai.settings |= {"replay_address": table.address, "lobby_address": table.address}
    await asyncio.gather(table.start(), ai.start())
    await becomes(ai, "SERVING")
    database = own_system.database_url.rpartition("/")[2].partition("?")[0]

    await own_system.nats.stop()
    await becomes(ai, "NOT_SERVING")
    await becomes(table, "SERVING")

    await as_superuser(
        own_system.postgres.url,
        f"ALTER DATABASE {database} ALLOW_CONNECTIONS false",
        f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{database}'",
    )
    await becomes(table, "NOT_SERVING")
    with pytest.raises(Refusal, match="the database is unavailable"):
        await internal(own_system, patience=0.3).ReadLog(ReadLogRequest())
    assert [await probe(process, "liveness") for process in (table, ai)] == ["SERVING"] * 2

    await as_superuser(own_system.postgres.url, f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")
    await own_system.nats.start()
    assert await becomes(table, "SERVING")
    assert await becomes(ai, "SERVING")
