"""The corners of Connect and gRPC-Web. `test_transports` has what they share with the others."""

import pytest

AVATARS = "/trickhall.lobby.v1.ProfileService/GetAvatars"
TABLE = "/trickhall.table.v1.TableService"


@pytest.mark.parametrize(
    ("path", "content_type", "headers", "body", "status", "said"),
    [
        (AVATARS, "application/json; charset=utf-8", {}, b"{}", 200, b"avatars"),
        (AVATARS, "text/plain", {}, b"{}", 415, b""),
        (AVATARS, "application/proto", {}, b"\xff", 400, b"invalid_argument"),
        (AVATARS, "application/proto", {"content-encoding": "gzip"}, b"", 501, b"compressed"),
        (AVATARS, "application/proto", {"connect-timeout-ms": "-1"}, b"", 400, b"timeout"),
        (
            AVATARS,
            "application/proto",
            {"origin": "https://elsewhere.example"},
            b"",
            403,
            b"ORIGIN",
        ),
        (AVATARS, "application/connect+proto", {}, bytes(5), 200, b"invalid_argument"),
        (AVATARS, "application/grpc-web", {"grpc-timeout": "9S"}, bytes(5), 200, b"grpc-status: 0"),
        (AVATARS, "application/grpc-web", {}, bytes(10), 200, b"grpc-status: 3"),
        (AVATARS, "application/grpc-web", {}, b"\1\0\0\0\0", 200, b"grpc-status: 12"),
        (f"{TABLE}/Watch", "application/json", {}, b"{}", 400, b"cannot be called"),
        (f"{TABLE}/Play", "application/connect+proto", {}, bytes(5), 200, b"needs a WebSocket"),
    ],
    ids=range(12),
)
async def test_each_request_gets_its_protocols_answer(
    http, path, content_type, headers, body, status, said
):
    async with http.post(path, data=body, headers={"content-type": content_type, **headers}) as r:
        assert (r.status, said in await r.read()) == (status, True)
        assert r.headers["cache-control"] == "no-store"


async def test_a_page_that_is_allowed_may_send_the_protocols_headers(http, system):
    async with http.options(AVATARS, headers={"origin": system.url}) as response:
        assert response.headers["access-control-allow-origin"] == system.url
        allowed = response.headers["access-control-allow-headers"].split(", ")
    assert {"authorization", "connect-protocol-version", "x-grpc-web"} <= set(allowed)
