"""What `up` makes of `--domain` and `--lan`, with nothing started."""

import argparse
import json
import shutil
import socket
import subprocess
import sys
from ipaddress import IPv4Address, ip_address
from pathlib import Path

import pytest

from harness.system import ROOT, free_port
from trickhall.cli import up
from trickhall.cli.admin.cluster.certificates import Authority
from trickhall.cli.local import public, site
from trickhall.cli.local.caddy import Caddy
from trickhall.cli.local.caddy_config import LETS_ENCRYPT, caddy_config
from trickhall.cli.local.site import Site
from trickhall.errors import TrickhallError


def options(*words):
    parser = argparse.ArgumentParser()
    up.add_arguments(parser)
    return parser.parse_args(words)


def route_of(*words):
    args = options(*words)
    return public.route_for(public.chosen_site(args), args, "127.0.0.1:1", "127.0.0.1:2")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Play.Example.COM. ", "https://play.example.com"),
        ("https://play.example.com/#/", "https://play.example.com"),
        ("HTTP://play.example.com:443/", "https://play.example.com"),
        ("play.example.com:8443", "https://play.example.com:8443"),
        ("гра.укр", "https://xn--80af3b.xn--j1amh"),
        ("[fd00::1]:7443", "https://[fd00::1]:7443"),
    ],
)
def test_a_name_is_read_as_people_type_it(typed, url):
    assert Site.parse(typed).url == url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "*.example.com",
        "a b.com",
        "a..com",
        "-a.com",
        "a.com/play",
        "me@a.com",
        "a.com:0",
        "{env.X}",
    ],
)
def test_what_is_no_name_is_refused(typed):
    with pytest.raises(argparse.ArgumentTypeError, match="is not a name"):
        Site.parse(typed)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("play.example.com", ("", 80, LETS_ENCRYPT)),
        ("box.local:7443", ("", None, None)),
        ("192.168.1.20", ("", 80, None)),
        ("play.localhost:8443", ("127.0.0.1", None, None)),
    ],
)
def test_only_a_public_name_is_taken_to_a_public_authority(name, expected):
    route = route_of("--domain", name)
    assert (route.host, route.http_port, route.acme_directory) == expected


def test_a_public_name_has_strict_https_and_no_authority_of_its_own(tmp_path):
    config = caddy_config(route_of("--domain=play.example.com"), tmp_path, tmp_path / "none")
    assert "pki" not in config["apps"]
    assert config["admin"]["disabled"]
    assert "Strict-Transport-Security" in json.dumps(config)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--http-port=80"], "--http-port goes with --domain"),
        (["--lan", "--host=0.0.0.0"], "give this machine's own address"),
        (["--domain=a.example:80"], "cannot both be on port 80"),
        (["--domain=a.example", "--acme-directory=ca.example"], "must begin with https://"),
    ],
)
def test_options_that_cannot_work_are_explained(words, cause):
    with pytest.raises(TrickhallError, match=cause):
        route_of(*words)


def test_the_home_network_is_preferred_to_a_containers_or_a_vpns(monkeypatch):
    addresses = [IPv4Address(each) for each in ("172.17.0.1", "10.8.0.2", "192.168.1.20")]
    monkeypatch.setattr(site, "own_addresses", lambda: addresses)
    assert route_of("--lan").site.url == "https://192.168.1.20:7443"
    addresses[:] = [IPv4Address("203.0.113.7")]
    with pytest.raises(TrickhallError, match="on no home network"):
        route_of("--lan")


def test_a_domain_has_a_relay_at_its_name_unless_another_is_set(folder, monkeypatch):
    args = options("--domain=play.example.com", "--host=127.0.0.1")
    relay = public.chosen_relay(args.domain, args, folder)
    assert relay.urls == "turn:play.example.com:3478,turn:play.example.com:3478?transport=tcp"
    monkeypatch.setenv("TRICKHALL_TURN_URLS", "turn:other.example.com")
    assert public.chosen_relay(args.domain, args, folder) is None


async def test_a_port_that_another_web_server_has_is_explained(tmp_path):
    with (
        socket.create_server(("127.0.0.1", port := free_port())),
        pytest.raises(TrickhallError, match=r"in use; .* systemctl disable --now caddy"),
    ):
        await Caddy(tmp_path, route_of(f"--domain=localhost:{port}")).start()


@pytest.mark.parametrize("own", ["box.local", ip_address("192.168.1.20")])
def test_the_authority_that_friends_trust_cannot_vouch_for_another_site(tmp_path, own):
    authority = Authority(tmp_path, only_for=own)
    forged, _key = authority.ensure("forged", ["bank.example"])
    checking = ["openssl", "verify", "-CAfile", authority.certificate, forged]
    assert (
        "permitted subtree violation"
        in subprocess.run(checking, capture_output=True, text=True).stderr
    )


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_unit_and_finds_it_confined(tmp_path):
    text = (ROOT / "deploy/systemd/trickhall@.service").read_text()
    unit = tmp_path / "trickhall@play.example.com.service"
    unit.write_text(text.replace("/opt/trickhall/bin", str(Path(sys.executable).parent)))
    for check in (["verify"], ["security", "--offline=true", "--threshold=20"]):
        checked = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
        assert (checked.returncode, checked.stderr) == (0, ""), checked.stdout
