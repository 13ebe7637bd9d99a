"""Game Center sign-in against a mock of Apple, which the lobby reaches as its HTTPS proxy."""

import asyncio
import os
import ssl
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from harness.system import empty_system
from tests.lobby.support import refused
from trickhall.api.lobby.v1.account_pb2 import SignInWithGameCenterRequest

BUNDLE = "com.example.cards"
HOST = "static.gc.apple.com"


def certificate(subject, key, issuer, issuer_key, *extensions, days=1):
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        x509.Name.from_rfc4514_string(issuer),
        x509.Name.from_rfc4514_string(subject),
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=9),
        now + timedelta(days=days),
    ).add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    by = x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key())
    builder = builder.add_extension(by, critical=False)
    for extension in extensions:
        builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
    return builder.sign(issuer_key, SHA256())


class Apple:
    def __init__(self, folder):
        issuer, self.key = (rsa.generate_private_key(65537, 2048) for _ in range(2))
        signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
        authority = (x509.BasicConstraints(True, 0), signs_certificates)
        code = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.CODE_SIGNING])
        self.issuers, self.tls_root, tls = (folder / name for name in ("issuers", "root", "tls"))
        for path, made in {
            self.issuers: certificate("CN=CA", issuer, "CN=Root", self.key, *authority, code),
            self.tls_root: certificate("CN=TLS", issuer, "CN=TLS", issuer, *authority),
        }.items():
            path.write_bytes(made.public_bytes(Encoding.PEM))
        host = x509.SubjectAlternativeName([x509.DNSName(HOST)])
        tls.write_bytes(
            certificate("CN=mock", self.key, "CN=TLS", issuer, host).public_bytes(Encoding.PEM)
            + self.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        )
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._tls.load_cert_chain(tls)
        self.asked = []
        self.certificates = {
            "good": certificate("O=Apple Inc.", self.key, "CN=CA", issuer, code),
            "expired": certificate("O=Apple Inc.", self.key, "CN=CA", issuer, code, days=-1),
            "unchained": certificate("O=Apple Inc.", self.key, "CN=CA", self.key, code),
            "strangers": certificate("O=Pear Inc.", self.key, "CN=CA", issuer, code),
        }

    async def serve(self, reader, writer):
        self.asked.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await writer.start_tls(self._tls)
        path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
        found = self.certificates.get(path.removeprefix("/public-key/").removesuffix(".cer"))
        body = found.public_bytes(Encoding.DER) if found else b""
        status = "200 OK" if found else "302 Found\r\nLocation: /public-key/good.cer"
        head = f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        writer.write(head.encode() + body)
        writer.close()

    def identity(self, player, *, bundle=BUNDLE, age=0, key="good", **altered):
        timestamp, salt = int((time.time() - age) * 1000), os.urandom(8)
        signed = f"{player}{bundle}".encode() + timestamp.to_bytes(8, "big") + salt
        fields = {
            "team_player_id": player,
            "public_key_url": f"https://{HOST}/public-key/{key}.cer",
            "signature": b64encode(self.key.sign(signed, padding.PKCS1v15(), SHA256())),
            "salt": b64encode(salt),
            "timestamp": timestamp,
        }
        return SignInWithGameCenterRequest(**fields | altered)


@pytest.fixture(scope="module")
def apple(tmp_path_factory):
    return Apple(tmp_path_factory.mktemp("apple"))


@pytest.fixture(scope="module")
async def server(apple, postgres, tmp_path_factory):
    async with (
        await asyncio.start_server(apple.serve, "127.0.0.1") as mock,
        empty_system(tmp_path_factory.mktemp("game_center"), postgres) as system,
    ):
        with pytest.MonkeyPatch.context() as environment:
            for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
                environment.delenv(name)
            environment.setenv(
                "HTTPS_PROXY", f"http://127.0.0.1:{mock.sockets[0].getsockname()[1]}"
            )
            environment.setenv("SSL_CERT_FILE", str(apple.tls_root))
            await system.start(
                "lobby", "table", game_center_bundle_id=BUNDLE, game_center_issuers=apple.issuers
            )
        yield system


async def test_it_is_off_until_a_bundle_id_is_configured(system, connect, apple):
    with refused("GAME_CENTER_OFF"):
        await connect(system).sign_in_with_game_center(apple.identity("T:1"))


async def test_a_guest_keeps_their_account_and_finds_it_on_another_device(server, connect, apple):
    phone, tablet, stranger = (connect(server) for _ in range(3))
    guest = await phone.sign_in_as_guest()
    for device in (phone, tablet):
        account = await device.sign_in_with_game_center(apple.identity("T:1"))
        assert (account.profile, account.has_game_center) == (guest.profile, True)
    with refused("ALREADY_LINKED"):
        await phone.sign_in_with_game_center(apple.identity("T:2"))
    assert (await stranger.sign_in_with_game_center(apple.identity("T:2"))).profile != guest.profile


@pytest.mark.parametrize(
    ("flaw", "named"),
    [
        ({"bundle": "com.example.other"}, "this app"),
        ({"team_player_id": "T:1"}, "this player"),
        ({"age": 3600}, "too old"),
        ({"age": -3600}, "future"),
        ({"salt": "é"}, "base64"),
        ({"key": "expired"}, "expired"),
        ({"key": "unchained"}, "trusted issuer"),
        ({"key": "strangers"}, "not Apple's"),
        ({"key": "redirected"}, "missing"),
        ({"key": "../good"}, "public_key_url"),
        ({"public_key_url": f"https://{HOST}.invalid/public-key/good.cer"}, "public_key_url"),
        ({"public_key_url": f"https://{HOST}@mock.invalid/public-key/good.cer"}, "public_key_url"),
    ],
)
async def test_a_flawed_identity_is_refused(server, connect, apple, flaw, named):
    with refused("IDENTITY_INVALID") as caught:
        await connect(server).sign_in_with_game_center(apple.identity("T:3", **flaw))
    assert named in str(caught.value)
    assert set(apple.asked) <= {f"{HOST}:443"}
