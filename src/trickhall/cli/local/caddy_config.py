"""What Caddy is told: one name, with public gRPC calls going to one port and HTTP to another."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trickhall.wire.public import path_of, public_rpcs

from .site import Site, host_and_port

LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory"
AUTHORITY_PATH = "/authority.crt"
AWAY = "trickhall is starting, or is being restored from a backup. Try again in a minute.\n"

Json = dict[str, Any]


@dataclass(frozen=True)
class Route:
    """From the outside world to the services."""

    site: Site
    host: str
    """The interface; empty for all."""
    http_port: int | None
    acme_directory: str | None
    """None for an authority of our own."""
    acme_trust: Path | None
    grpc_address: str
    web_address: str


def caddy_config(route: Route, storage: Path, authority: Path) -> Json:
    """`authority` is the certificate of our own one, with its key beside it."""
    site = route.site
    servers = {
        "https": _server(route, site.port, _routes(route, authority))
        | {
            "tls_connection_policies": [{"default_sni": site.name}],
            "errors": {"routes": [{"handle": [_answer(503, {"Retry-After": "5"}, AWAY)]}]},
        }
    }
    if route.http_port:
        redirect = _answer(308, {"Location": site.url + "{http.request.uri}"})
        servers["http"] = _server(route, route.http_port, [{"handle": [redirect]}])
    apps: Json = {
        "http": {
            "https_port": site.port,
            **({"http_port": route.http_port} if route.http_port else {}),
            "grace_period": "1s",
            "servers": servers,
        },
        "tls": {
            "certificates": {"automate": [site.name]},
            "automation": {"policies": [{"issuers": [_issuer(route)]}]},
            "disable_ocsp_stapling": True,
        },
    }
    if route.acme_directory is None:
        root = {"certificate": str(authority), "private_key": str(authority.with_suffix(".key"))}
        local = {"name": "trickhall", "install_trust": False, "root": root}
        apps["pki"] = {"certificate_authorities": {"local": local}}
    return {
        "admin": {"disabled": True, "config": {"persist": False}},
        "storage": {"module": "file_system", "root": str(storage)},
        # The `http` loggers would write players' addresses, at a rate that strangers choose.
        "logging": {"logs": {"default": {"encoder": {"format": "json"}, "exclude": ["http"]}}},
        "apps": apps,
    }


def _server(route: Route, port: int, routes: list[Json]) -> Json:
    return {
        "listen": [host_and_port(route.host, port)],
        "routes": routes,
        # Left on, it would look for certificates by rules of its own.
        "automatic_https": {"disable": True},
        "protocols": ["h1", "h2"],
        "read_header_timeout": "20s",
        "max_header_bytes": 64 << 10,
    }


def _routes(route: Route, authority: Path) -> list[Json]:
    # Not `application/grpc-web`, which the HTTP port serves.
    is_grpc = {"header_regexp": {"Content-Type": {"pattern": r"^application/grpc($|[+;])"}}}
    public = [path_of(rpc) for rpc in public_rpcs()]
    not_public = {
        "Content-Type": "application/grpc",
        "Grpc-Status": "12",
        "Grpc-Message": "only the players' API is served here; run admin commands on the server",
    }
    routes: list[Json] = [
        {"match": [is_grpc | {"path": public}], "handle": [_proxy(route.grpc_address, "h2c")]},
        {"match": [is_grpc], "handle": [_answer(200, not_public)]},
    ]
    if route.acme_directory is None:
        download = _answer(
            200, {"Content-Type": "application/x-x509-ca-cert"}, authority.read_text()
        )
        routes.append({"match": [{"path": [AUTHORITY_PATH]}], "handle": [download]})
    else:
        strict = {"set": {"Strict-Transport-Security": ["max-age=31536000"]}}
        routes.append({"handle": [{"handler": "headers", "response": strict}]})
    return [*routes, {"handle": [_proxy(route.web_address, "1.1")]}]


def _proxy(address: str, version: str) -> Json:
    """Streams are passed on as they come. A `flush_interval` of -1 would outlast their client."""
    return {
        "handler": "reverse_proxy",
        "upstreams": [{"dial": address}],
        # Shorter than the server's own, so that no request goes down a closing connection.
        "transport": {
            "protocol": "http",
            "versions": [version],
            "compression": False,
            "keep_alive": {"idle_timeout": "60s"},
        },
    }


def _answer(status: int, headers: dict[str, str], body: str = "") -> Json:
    listed = {name: [value] for name, value in headers.items()}
    return {"handler": "static_response", "status_code": status, "headers": listed, "body": body}


def _issuer(route: Route) -> Json:
    if route.acme_directory is None:
        return {"module": "internal"}
    return {
        "module": "acme",
        "ca": route.acme_directory,
        **({"trusted_roots_pem_files": [str(route.acme_trust)]} if route.acme_trust else {}),
        "challenges": {
            "bind_host": route.host,
            "http": {"alternate_port": route.http_port} if route.http_port else {"disabled": True},
            "tls-alpn": {"alternate_port": route.site.port},
        },
    }
