"""Whatever arrives on the web port gets an answer below 500 or none, and logs no traceback."""

import asyncio
import json
import random
import re
from contextlib import suppress

import aiohttp
import pytest
from google.protobuf.descriptor import FieldDescriptor

from trickhall.runtime.http.methods import public_methods

GUEST = b"/api/trickhall.lobby.v1.AccountService/SignInAsGuest"
DELETE = "/api/trickhall.lobby.v1.AccountService/DeleteAccount"
COOKIES = b"/browser/trickhall.lobby.v1.AccountService/"
WATCH = b"/api/trickhall.table.v1.TableService/Watch"
OWN = b"Host: localhost\r\nOrigin: http://localhost\r\n"
UPGRADE = b"Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
KEY = b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
HANDSHAKE = b"GET " + WATCH + b" HTTP/1.1\r\n" + OWN + UPGRADE + KEY + b"\r\n"
SCRAPS = [
    *(b"", b"\xff", "ї".encode(), b"\0", b"\r\n", b"\r\n\r\n", b" ", b"%", b"%ff", b"%0a", b"["),
    *(b"//", b":", b":x", b"*", b"-1", b"9" * 30, b'"', b"\\ud800", b",", b";", b"a" * 9000),
]
ODD_VALUES = [None, True, -1, 2**70, 1e400, 0.5, "", "x", "\0", "\ud800", "9" * 5000, [], [[]], {}]


def post(path, body, headers=b""):
    length = b"Content-Length: %d\r\n\r\n" % len(body)
    return b"POST " + path + b" HTTP/1.1\r\n" + OWN + headers + length + body


def frame(data, opcode=1):
    return bytes([0x80 | opcode, 0x80 | len(data), 0, 0, 0, 0]) + data


def many_streams(protocol):
    handshake = HANDSHAKE.replace(WATCH, b"/socket/table")
    return handshake.replace(KEY, KEY + b"Sec-WebSocket-Protocol: trickhall.v1.%s\r\n" % protocol)


AVATARS = b"trickhall.lobby.v1.ProfileService/GetAvatars"
SOUND = [
    many_streams(b"json")
    + frame(b'{"id": 1, "open": "%s", "token": ""}' % AVATARS)
    + frame(b'{"id": 1, "message": {"numbers": [1]}}')
    + frame(b'{"id": 1, "cancel": true}'),
    many_streams(b"proto")
    + frame(b'\1\0\0\0\1{"open": "%s"}' % AVATARS, 2)
    + frame(b"\0\0\0\0\1\x08\1", 2),
    post(b"/" + AVATARS, b"{}", b"Content-Type: application/json\r\nConnect-Timeout-Ms: 9000\r\n"),
    post(b"/" + AVATARS, bytes(5), b"Content-Type: application/grpc-web\r\nTraceparent: 00-a\r\n"),
    post(WATCH[4:], b"\0\0\0\0\2{}", b"Content-Type: application/connect+json\r\n"),
    b"GET /js/main.js?a=b HTTP/1.1\r\n"
    + OWN
    + b"Accept-Encoding: gzip\r\nIf-None-Match: x\r\n\r\n",
    b"GET http://localhost:80/healthz HTTP/1.1\r\n" + OWN + b"\r\n",
    b"CONNECT localhost:80 HTTP/1.1\r\n" + OWN + b"\r\n",
    b"OPTIONS " + GUEST + b" HTTP/1.1\r\n" + OWN + b"\r\n",
    post(GUEST, b'{"name": "\\n"}', b"Expect: 100-continue\r\nAuthorization: Bearer a.b.c\r\n"),
    post(GUEST, b"[]", b"X-Forwarded-For: ::1, 2001:db8::1%x\r\nContent-Encoding: gzip\r\n"),
    b"POST "
    + GUEST
    + b" HTTP/1.1\r\n"
    + OWN
    + b"Transfer-Encoding: chunked\r\n\r\n1\r\n[\r\n0\r\n\r\n",
    post(COOKIES + b"Refresh", b'{"refreshToken": "a.b"}'),
    post(
        COOKIES + b"SignOut", b"{}", b"Cookie: trickhall.1.%s.%s=a.b\r\n" % (b"0" * 16, b"1" * 16)
    ),
    HANDSHAKE + frame(b'{"token": "a"}') + frame(b"hi", 9) + frame(b'{"matchId": "x"}', 2),
    HANDSHAKE.replace(KEY, KEY + b"Sec-WebSocket-Protocol: chat\r\n") + frame(b"\x03\xe8", 8),
]
KNOWN = [
    post(GUEST, b"{}")[:-1],
    post(GUEST, b"{}", "Expect: ї\r\n".encode()),
    b"GET /nowhere HTTP/1.1\r\n" + OWN + b"Expect: \xff\r\n\r\n",
    HANDSHAKE.replace(b"websocket", b"\xff"),
    HANDSHAKE.replace(b"13", b"\xff"),
    HANDSHAKE.replace(b"AAAA", "ї".encode()),
    HANDSHAKE.replace(b"localhost", b"\xff").replace(b"http:", b"https:"),
    post(GUEST, b"{}").replace(b"localhost", b"\xff").replace(b"http:", b"https:"),
    b"CONNECT \r\n\r\n",
    b"CONNECT xn--a:1 HTTP/1.1\r\n" + OWN + b"\r\n",
    b"GET http://xn--a/ HTTP/1.1\r\n" + OWN + b"\r\n",
    b"GET http://[ HTTP/1.1\r\n" + OWN + b"\r\n",
    b"GET http://a:b/ HTTP/1.1\r\n" + OWN + b"\r\n",
    b"\x16\x03\x01\x02\x00\x01",
]


def mangled(chance):
    data = chance.choice(SOUND)
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(data) + 1)
        scrap = chance.choice([*SCRAPS, chance.randbytes(2)])
        data = data[:at] + scrap + data[at + chance.choice([0, 0, 1, 4, 12, len(data)]) :]
    return data


def value_for(field, chance, depth):
    if chance.random() < 0.4 or depth > 3:
        return chance.choice(ODD_VALUES)
    if field.enum_type:
        value = chance.choice([*field.enum_type.values_by_name, 99, -1])
    elif field.message_type and field.message_type.full_name.startswith("google."):
        value = chance.choice(["1s", "-1s", "315576000000s", "9999-12-31T23:59:59Z", "nans"])
    elif field.message_type:
        value = request_for(field.message_type, chance, depth + 1)
    else:
        texts = ["", " ", "a" * 300, "\0", "0" * 32]
        value = chance.choice(
            texts if field.type == FieldDescriptor.TYPE_STRING else [0, 2**31 - 1]
        )
    return [value] if field.is_repeated else value


def request_for(kind, chance, depth=0):
    fields = [field for field in kind.fields if chance.random() < 0.5]
    return {field.json_name: value_for(field, chance, depth) for field in fields}


@pytest.fixture
async def no_traceback(system):
    process = system.processes[0]
    before = len(process.log)
    yield
    assert "Traceback" not in process.log[before:], process.log[before:][-6000:]


async def statuses_for(system, data):
    reader, writer = await asyncio.open_connection(*system.processes[0].web_address.split(":"))
    writer.write(data)
    answer = b""
    # What looks unfinished is waited for, and then it is a connection that drops halfway.
    with suppress(OSError):
        async with asyncio.timeout(0.3):
            while part := await reader.read(1 << 16):
                answer += part
    writer.transport.abort()
    return [int(status) for status in re.findall(rb"HTTP/1\.[01] (\d{3}) ", answer)]


async def test_mangled_requests_and_frames(system, no_traceback):
    chance = random.Random(1)
    inputs = [*SOUND, *KNOWN, *(mangled(chance) for _ in range(2000))]
    seen = set()
    for at in range(0, len(inputs), 200):
        batch = inputs[at : at + 200]
        answers = await asyncio.gather(*(statuses_for(system, data) for data in batch))
        for data, statuses in zip(batch, answers, strict=True):
            assert all(status < 500 for status in statuses), data
            seen.update(statuses)
    assert seen >= {101, 200, 400, 403, 404}


async def test_odd_values_in_every_field_of_every_method(http, no_traceback):
    chance = random.Random(1)
    for path, method in public_methods().items():
        async with http.post(GUEST.decode()) as response:
            token = (await response.json())["login"]["accessToken"]
        kind, headers = method.descriptor.input_type, {"authorization": f"Bearer {token}"}
        for _ in range(min(12, 1 + 3 * len(kind.fields))):
            body = json.dumps(request_for(kind, chance))
            if method.descriptor.server_streaming:
                async with http.ws_connect(f"/api{path}") as socket:
                    await socket.send_json({"token": token})
                    await socket.send_str(body)
                    answer = await socket.receive()
                assert answer.type is aiohttp.WSMsgType.TEXT, (path, body)
                assert answer.json().get("end", {}).get("code") not in ("INTERNAL", "UNKNOWN"), body
            else:
                async with http.post(f"/api{path}", data=body, headers=headers) as response:
                    assert response.status != 500, (path, body)
        # Other tests share the server, and must not meet this guest in a queue.
        (await http.post(DELETE, headers=headers)).release()
