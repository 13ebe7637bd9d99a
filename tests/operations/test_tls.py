import asyncio
import ssl
from datetime import timedelta

import aiohttp
import pytest
from cryptography import x509

from harness.hardened import tls_address
from harness.tables import internal
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub
from trickhall.cli.admin.cluster import certificates
from trickhall.cli.admin.cluster.certificates import Authority
from trickhall.client.connection import Connection
from trickhall.wire.refusal import Refusal


async def test_every_connection_to_postgresql_is_encrypted(hardened):
    rows = await hardened.sql(
        "table",
        """SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
           WHERE usename LIKE 'trickhall\\_%' AND datname = current_database()""",
    )

    assert {row["ssl"] for row in rows} == {True}


async def test_a_client_takes_only_the_right_authority_and_name(hardened, tmp_path):
    address = tls_address(hardened.processes[0])
    wrong = [
        (address, Authority(tmp_path).certificate, "TLS failed"),
        (address.replace("localhost", "127.0.0.1"), hardened.authority, "TLS failed"),
        (address.removeprefix("grpcs://"), None, "no server answers"),
    ]
    for target, authority, complaint in wrong:
        async with Connection(target, patience=0.5, ca_file=authority) as connection:
            with pytest.raises(Refusal, match=complaint):
                await TableInternalServiceStub(connection.channel).ReadLog(ReadLogRequest())

    assert (await internal(hardened).ReadLog(ReadLogRequest())).batch.epoch == 1


async def test_a_service_names_the_setting_whose_tls_fails(hardened, system, tmp_path):
    stranger = Authority(tmp_path)
    good = hardened.settings_of("table") | {"listen": "127.0.0.1:0"}
    database, trusted = good["database_url"].split("sslrootcert=")
    cases = [
        ("database_url", {"database_url": f"{database}sslrootcert={stranger.certificate}"}),
        ("nats_url", {"tls_ca": stranger.certificate}),
        ("nats_url", {"nats_url": system.nats.url.replace("nats://", "tls://")}),
        ("tls_cert", {"tls_cert": trusted}),
    ]

    results = await asyncio.gather(
        *(hardened.command("serve", "table", **good | c) for _, c in cases)
    )

    for (setting, _), result in zip(cases, results, strict=True):
        assert result.returncode == 1
        assert result.stderr.splitlines()[-1].startswith(
            f"trickhall: TRICKHALL_{setting.upper()}: "
        )


async def test_a_renewed_certificate_is_served_without_a_restart(hardened, monkeypatch):
    async def served():
        context = ssl.create_default_context(cafile=hardened.authority)
        context.set_alpn_protocols(["h2"])
        port = hardened.processes[0].address.rpartition(":")[2]
        _, writer = await asyncio.open_connection("localhost", port, ssl=context)
        certificate = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        writer.transport.abort()
        return x509.load_der_x509_certificate(certificate)

    before = await served()
    mounted = hardened.settings_of("table")["tls_cert"]
    mounted.write_text("half written")
    assert await served() == before

    monkeypatch.setattr(certificates, "RENEWED_WITHIN", timedelta(days=9999))
    renewed, _ = Authority(hardened.authority.parent).ensure("table", ["localhost"])
    mounted.write_text(renewed.read_text())

    assert await served() == x509.load_pem_x509_certificate(renewed.read_bytes()) != before


async def test_web_serves_https_and_takes_up_a_renewed_certificate(own_system, tmp_path):
    authority = Authority(tmp_path)
    certificate, key = authority.ensure("web", ["localhost"])
    trust = ssl.create_default_context(cafile=authority.certificate)
    web = await own_system.start(
        *("web", "lobby", "table"),
        **dict.fromkeys(("lobby_address", "table_address"), ""),
        web_tls=True,
        tls_cert=certificate,
        tls_key=key,
    )

    async def new_guest(name, scheme="https"):
        url = f"{scheme}://{web.web_address}/api/trickhall.lobby.v1.AccountService/SignInAsGuest"
        async with aiohttp.ClientSession() as http:
            return (await http.post(url, ssl=trust, server_hostname=name)).status

    assert await new_guest("localhost") == 200
    with pytest.raises(aiohttp.ClientConnectionError):
        await new_guest(None, "http")
    with pytest.raises(aiohttp.ClientConnectorCertificateError):
        await new_guest("renewed")
    authority.ensure("web", ["renewed"])
    assert await new_guest("renewed") == 200
    certificate.write_text("half written")
    assert await new_guest("renewed") == 200

    lacking = await own_system.command("serve", "web", listen="127.0.0.1:0", web_tls=True)
    assert "TRICKHALL_TLS_CERT: TLS needs" in lacking.stderr
