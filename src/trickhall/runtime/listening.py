"""gRPC servers and their ports, and TLS for those and for HTTP."""

import ssl

import grpc
import structlog
from cryptography import x509
from prometheus_client import Gauge

from trickhall.client.connection import TLS_SCHEME

from .settings import HostSettings, SettingError

MAX_REQUEST_BYTES = 64 << 10
SERVER_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # Otherwise two servers would silently share a port.
    ("grpc.so_reuseport", 0),
    # A client looks a name up again, and finds new replicas, only when it needs a new connection.
    # The old one stays for as long as it has streams.
    ("grpc.max_connection_age_ms", 25_000),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # Messages are tiny, so probing for bandwidth only adds pings.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
)

CERTIFICATE_EXPIRY = Gauge(
    "trickhall_certificate_expiry_timestamp_seconds", "When the certificate runs out.", ["use"]
)

log = structlog.get_logger()


def new_server() -> grpc.aio.Server:
    return grpc.aio.server(options=SERVER_OPTIONS)


def bind(
    server: grpc.aio.Server, setting: str, listen: str, tls: grpc.ServerCredentials | None = None
) -> str:
    """Returns the address that clients call."""
    try:
        port = server.add_secure_port(listen, tls) if tls else server.add_insecure_port(listen)
    except RuntimeError:
        problem = f"cannot listen on {listen}: the port is in use, or the host is not this one"
        raise SettingError(setting, problem) from None
    return f"{TLS_SCHEME if tls else ''}{listen.rpartition(':')[0]}:{port}"


def server_tls(settings: HostSettings) -> grpc.ServerCredentials | None:
    if settings.tls_cert is None and settings.tls_key is None:
        return None
    files = _CertificateFiles(settings)

    def newest() -> grpc.ServerCertificateConfiguration:
        return grpc.ssl_server_certificate_configuration([files.pair])

    def if_renewed() -> grpc.ServerCertificateConfiguration | None:
        return newest() if files.renewed() else None

    # The stubs do not know that None keeps the certificate in use.
    return grpc.dynamic_ssl_server_credentials(newest(), if_renewed)  # type: ignore[arg-type]


def http_tls(settings: HostSettings) -> ssl.SSLContext:
    files = _CertificateFiles(settings)

    def use_newest(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        files.renewed()
        connection.context = files.context

    files.context.sni_callback = use_newest
    return files.context


class _CertificateFiles:
    """Each new connection gets the certificate that the files hold then, so renewal is seamless."""

    def __init__(self, settings: HostSettings) -> None:
        if settings.tls_cert is None or settings.tls_key is None:
            missing = "tls_key" if settings.tls_cert else "tls_cert"
            raise SettingError(missing, "TLS needs both a certificate and its key")
        self._certificate = settings.tls_cert
        self._key = settings.tls_key
        try:
            self._read()
        except (OSError, ValueError) as error:
            problem = f"it is not a PEM certificate for the key in {settings.tls_key}: {error}"
            raise SettingError("tls_cert", problem) from None

    def renewed(self) -> bool:
        try:
            if self._contents() != self.pair:
                self._read()
                return True
        except (OSError, ValueError) as error:
            log.warning("kept the old certificate", cause=repr(error))
        return False

    def _read(self) -> None:
        self.pair = self._contents()
        # gRPC too needs this check: it would take a pair that does not match, and fail every call.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._certificate, self._key, "")
        expiry = x509.load_pem_x509_certificate(self.pair[1]).not_valid_after_utc
        CERTIFICATE_EXPIRY.labels("grpc").set(expiry.timestamp())
        self.context = context

    def _contents(self) -> tuple[bytes, bytes]:
        return self._key.read_bytes(), self._certificate.read_bytes()
