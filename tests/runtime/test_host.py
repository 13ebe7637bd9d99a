import json
import re
from pathlib import Path

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from harness.tables import internal
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.wire.refusal import Refusal

ROOT = Path(__file__).parents[2]


async def test_health_and_reflection_need_no_token(system):
    channel = system.connect().plain_channel("table")
    name = "trickhall.table.v1.TableService"

    health = await health_pb2_grpc.HealthStub(channel).Check(
        health_pb2.HealthCheckRequest(service=name)
    )
    question = reflection_pb2.ServerReflectionRequest(list_services="")
    call = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo([question])
    (answer,) = [response async for response in call]

    assert health.status == health_pb2.HealthCheckResponse.SERVING
    assert name in [service.name for service in answer.list_services_response.service]


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("database_url", ""),
        ("database_url", "postgresql://nobody:hunter2@{postgres}/nothing"),
        ("nats_url", "nats://nobody:hunter2@{nats}"),
        ("listen", "{postgres}"),
        ("secrets", "/no/such/folder"),
        ("max_matches", "many"),
    ],
)
async def test_a_missing_or_wrong_setting_is_named(system, setting, value):
    value = value.format(postgres=system.postgres.address, nats=system.nats.address)

    result = await system.command("serve", "table", **{"listen": "127.0.0.1:0", setting: value})

    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(f"trickhall: TRICKHALL_{setting.upper()}: ")
    assert "hunter2" not in result.stderr


async def test_an_unexpected_failure_is_logged_and_not_told_to_the_caller(own_system):
    server = await own_system.start("table")
    await own_system.nats.stop()
    await own_system.sql("table", "ALTER TABLE log_head RENAME TO mislaid")

    with pytest.raises(Refusal) as caught:
        await internal(own_system).ReadLog(ReadLogRequest())

    assert caught.value.reason == "INTERNAL"
    assert "log_head" not in str(caught.value)
    assert any(
        "log_head" in json.loads(line).get("exception", "") for line in server.log.splitlines()
    )


def test_every_reason_for_a_refusal_is_in_the_contract():
    contract = "".join(path.read_text() for path in (ROOT / "proto").rglob("*.proto"))
    # HTTP has no proto of its own.
    contract += (ROOT / "docs" / "http.md").read_text()
    source = "".join(
        path.read_text() for folder in ("src", "services") for path in (ROOT / folder).rglob("*.py")
    )

    reasons = set(re.findall(r'StatusCode\.\w+,\s+"([A-Z_]+)"', source))

    assert len(reasons) > 15
    assert {reason for reason in reasons if reason not in contract} == set()
