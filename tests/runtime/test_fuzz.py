"""Nothing sent to a gRPC, health or metrics port gives a traceback or INTERNAL."""

import asyncio
import random
import socket
import struct
from contextlib import closing, suppress
from http.client import HTTPConnection

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message_factory import GetMessageClass

from harness.system import empty_system, free_port
from tests.runtime.contract import METHODS, path_of
from trickhall.client import Client, Refusal
from trickhall.client.connection import bearer
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id
from trickhall.wire.values import encode_rules

TEXTS = [
    *(
        "",
        " ",
        "a",
        "Olena",
        "0",
        "-1",
        "9" * 30,
        "a\0b",
        "\n",
        "%",
        "'",
        "\\",
        "*.>",
        "../..",
        "{",
    ),
    *(
        "\u202e",
        "\U0001f0a1" * 70,
        "e\u0301" * 40,
        "\ufdfa" * 20,
        "İß",
        "x" * 5000,
        "=",
        "AAAA",
        "{}",
    ),
    "00000000-0000-0000-0000-000000000000",
]
SMALL = [0, 1, 2, 3, 4, 5, 100]
NUMBERS = {
    Field.CPPTYPE_INT32: [*SMALL, -1, 2**31 - 1, -(2**31)],
    Field.CPPTYPE_UINT32: [*SMALL, 2**15, 2**31, 2**32 - 1],
    Field.CPPTYPE_INT64: [*SMALL, -1, 2**31, 2**40, 2**63 - 1, -(2**63)],
    Field.CPPTYPE_UINT64: [*SMALL, 2**31, 2**63, 2**64 - 1],
    Field.CPPTYPE_DOUBLE: [0, 1.5, -1, 1e308, float("inf"), float("nan")],
    Field.CPPTYPE_FLOAT: [0, 1.5, -1, float("inf"), float("nan")],
    Field.CPPTYPE_BOOL: [False, True],
}
METADATA = [
    ("traceparent", "00-" + "z" * 32 + "-1-1"),
    ("traceparent", "00-" + "1" * 32 + "-" + "1" * 16 + "-01"),
    ("x-forwarded-for", "::ffff:1.2.3.4%x, ,[:"),
    ("x-forwarded-for", "::1%" + "e" * 300),
    ("user-agent", "(" * 500),
    ("authorization", "Bearer a.b.c"),
    ("authorization", "Bearer e30.W10."),
    ("authorization-bin", b"\xff"),
]
RULES = encode_rules(Rules(Game.DEBERC, 2))


@pytest.fixture(scope="module")
async def target(postgres, tmp_path_factory):
    async with empty_system(tmp_path_factory.mktemp("fuzz"), postgres) as system:
        server = system.add(health_listen=f"127.0.0.1:{free_port()}", rate_limit_factor=1000)
        server.variables = {
            "OTEL_METRICS_EXPORTER": "prometheus",
            "OTEL_EXPORTER_PROMETHEUS_HOST": "127.0.0.1",
            "OTEL_EXPORTER_PROMETHEUS_PORT": str(free_port()),
        }
        await server.start()
        yield system


@pytest.fixture(autouse=True)
def leaves_no_traceback(target):
    server = target.processes[0]
    start = len(server.log)
    yield
    assert server.running
    assert [line[-700:] for line in server.log[start:].splitlines() if "Traceback" in line] == []


def fill(message, chance, real, depth=0):
    """Mostly what would pass, so that one odd field gets deep into the service."""
    if message.DESCRIPTOR is RULES.DESCRIPTOR and chance.random() < 0.7:
        message.CopyFrom(RULES)
        return
    for field in message.DESCRIPTOR.fields:
        if field.name in real and chance.random() < 0.85:
            setattr(message, field.name, real[field.name])
        elif chance.random() < 0.5 or depth > 4:
            continue
        elif field.message_type is None:
            values = [value_for(field, chance, real) for _ in range(chance.choice([1, 2, 4, 9]))]
            if field.is_repeated:
                getattr(message, field.name).extend(values)
            else:
                setattr(message, field.name, values[0])
        elif not field.is_repeated:
            getattr(message, field.name).SetInParent()
            fill(getattr(message, field.name), chance, real, depth + 1)
        elif not field.message_type.GetOptions().map_entry:
            for _ in range(chance.randint(1, 4)):
                fill(getattr(message, field.name).add(), chance, real, depth + 1)


def value_for(field, chance, real):
    if field.enum_type is not None:
        return chance.choice([*field.enum_type.values_by_number] * 9 + [99, -1])
    if field.type == Field.TYPE_BYTES:
        return chance.randbytes(chance.choice([0, 1, 32, 300]))
    if field.type == Field.TYPE_STRING:
        return chance.choice([*TEXTS, *real.values(), str(new_id())])
    return chance.choice(NUMBERS[field.cpp_type])


def request_for(method, chance, real):
    message = GetMessageClass(method.input_type)()
    fill(message, chance, real | {"request_id": chance.randbytes(8).hex()})
    data = bytearray(message.SerializeToString())
    if chance.random() < 0.1:
        at = chance.randrange(len(data) + 1)
        data[at : at + 1] = chance.randbytes(chance.choice([0, 1, 9]))
    return bytes(data)


def odd_metadata(chance):
    return [chance.choice(METADATA)] if chance.random() < 0.15 else []


async def refusal_of(channel, method, requests, metadata):
    call = channel.stream_stream(path_of(method))(iter(requests), metadata=metadata, timeout=30)
    try:
        await call.read()
        if not method.server_streaming:
            await call.read()
    except grpc.aio.AioRpcError as error:
        return Refusal.from_rpc_error(error)
    finally:
        call.cancel()
    return None


@pytest.mark.parametrize("rounds", [8, pytest.param(60, marks=pytest.mark.long)])
@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.full_name.split(".", 3)[3])
async def test_no_request_is_an_internal_failure(target, method, rounds):
    chance, operator = random.Random(f"{method.full_name} {rounds}"), target.token(Role.OPERATOR)
    async with Client(target.address) as player, Client(target.address) as other:
        for guest in (player, other):
            await guest.sign_in_as_guest(operator_token=operator)
        real = {"player_id": other.player_id, "service": "lobby", "session_id": "one session"}
        named = {field.name for field in method.input_type.fields}
        if named & {"match_id", "join"}:
            real["match_id"] = (await player.play_solo(RULES)).match_id
        if named & {"room_id", "table_id", "code"}:
            room = await player.open_room(RULES)
            real |= {"room_id": room.room_id, "table_id": room.room_id}
        is_for_staff = method.containing_service.name.endswith(("AdminService", "InternalService"))
        token = operator if is_for_staff else await player.connection.credentials.token()
        channel = player.connection.plain_channel("any")

        odd_calls = [[], [b"\xff"], [b"", b""], [b"\x0a\x80\x80\x08" + bytes(1 << 17)]]
        calls = odd_calls + [
            [request_for(method, chance, real) for _ in range(1 + 3 * method.client_streaming)]
            for _ in range(rounds)
        ]
        tries = [
            refusal_of(channel, method, requests, (*bearer(token), *odd_metadata(chance)))
            for requests in calls
        ]
        for requests, refusal in zip(calls, await asyncio.gather(*tries), strict=True):
            assert not refusal or refusal.reason != "INTERNAL", requests
            assert not refusal or refusal.code is not grpc.StatusCode.UNKNOWN, (requests, refusal)


def frame(kind, flags, stream, payload):
    return len(payload).to_bytes(3) + struct.pack(">BBI", kind, flags, stream) + payload


def call_in_frames(*extra_headers, body=bytes(5)):
    headers = [
        *(
            (b":method", b"POST"),
            (b":scheme", b"http"),
            (b":authority", b"x"),
            (b"te", b"trailers"),
        ),
        *((b":path", b"/grpc.health.v1.Health/Check"), (b"content-type", b"application/grpc")),
        *extra_headers,
    ]
    block = b"".join(b"\0" + bytes([len(k)]) + k + bytes([len(v)]) + v for k, v in headers)
    opening = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(4, 0, 0, b"")
    return opening + frame(1, 4, 1, block) + frame(0, 1, 1, body)


GRPC_BYTES = [
    call_in_frames(),
    call_in_frames((b"authorization", b"Bearer \xff\xfe")),
    call_in_frames((b"user-agent", b"\xc3(")),
    call_in_frames((b"x-\xff", b"y")),
    call_in_frames((b"grpc-timeout", b"1n")),
    call_in_frames((b"grpc-encoding", b"gzip"), body=b"\1\0\0\0\2no"),
    call_in_frames(body=b"\0\xff\xff\xff\xff"),
    call_in_frames().replace(b"Check", b"Ch\xffck"),
]
HTTP_BYTES = [
    b"GET /metrics?name[]=%ff HTTP/1.1\r\nAccept: application/openmetrics-text;version=x\r\n\r\n",
    b"GET /metrics HTTP/1.1\r\nAccept: text/plain;version=1.a;escaping=\xff\r\n\r\n",
    b"GET http://[ HTTP/1.1\r\nAccept-Encoding: gzip\r\n\r\n",
    b"POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
    b"GET /" + b"x" * 70_000 + b" HTTP/1.1\r\n\r\n",
]


def send_and_drop(address, data, *, waits):
    host, _, port = address.partition(":")
    with socket.create_connection((host, int(port)), 10) as connection, suppress(OSError):
        connection.sendall(data)
        if waits:
            connection.settimeout(0.05)
            while connection.recv(1 << 16):
                pass
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


async def test_no_bytes_on_any_port_give_a_traceback(target):
    server, chance = target.processes[0], random.Random(1)
    metrics = f"127.0.0.1:{server.variables['OTEL_EXPORTER_PROMETHEUS_PORT']}"

    for address in (server.address, server.settings["health_listen"], metrics):
        for sample in HTTP_BYTES if address == metrics else GRPC_BYTES:
            await asyncio.to_thread(send_and_drop, address, sample, waits=True)
            for _ in range(8):
                at = chance.randrange(len(sample))
                damaged = sample[:at] + chance.choice([b"", chance.randbytes(1) + sample[at + 1 :]])
                await asyncio.to_thread(send_and_drop, address, damaged, waits=False)

    with closing(HTTPConnection(metrics, timeout=30)) as scrape:
        scrape.request("GET", "/metrics")
        assert b"trickhall_streams" in scrape.getresponse().read()
    async with Client(target.address) as client:
        await client.sign_in_as_guest()
