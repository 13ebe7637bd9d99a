"""Settings, read from `TRICKHALL_*` environment variables. Each service adds a class of its own."""

from pathlib import Path
from typing import Literal, Self

from cryptography import x509
from pydantic import DirectoryPath, Field, FilePath, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from trickhall.errors import TrickhallError

PREFIX = "TRICKHALL_"
HOST_AND_PORT = r"^.+:\d{1,5}$"


class SettingError(TrickhallError):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{PREFIX}{field.upper()}: {problem}")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            message = "it must be set" if problem["type"] == "missing" else problem["msg"]
            raise SettingError(str(problem["loc"][0]), message) from None


def comma_separated(value: object) -> object:
    """Reads a setting that is a list."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


class HostSettings(Settings):
    listen: str = Field(
        "127.0.0.1:7420", pattern=HOST_AND_PORT, description="The host and port to serve gRPC on."
    )
    health_listen: str | None = Field(
        None,
        pattern=HOST_AND_PORT,
        description="A second host and port, which serves only health checks and never has TLS.",
    )
    tls_cert: FilePath | None = Field(
        None, description="A PEM certificate chain, which turns TLS on for gRPC. It may be renewed."
    )
    tls_key: FilePath | None = Field(None, description="The certificate's PEM private key.")
    secrets: DirectoryPath = Field(description="The folder of keys and service tokens.")
    max_streams: int = Field(
        25_000, ge=1, description="The most streams that players may have open on one service."
    )
    stream_heartbeat_seconds: float = Field(
        15,
        gt=0,
        description="How often an idle stream gets a heartbeat. One that goes unread for four "
        "times as long is ended.",
    )
    log_format: Literal["json", "console"] = Field("json", description="How logs are written.")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="The least important level that is logged."
    )


class DatabaseSettings(Settings):
    database_url: SecretStr = Field(
        description="PostgreSQL 15 or newer, directly or through a pooler in session mode. Of "
        "several hosts, with commas, the one that takes writes is used."
    )
    database_connections: int = Field(
        8, ge=2, description="The size of each service's pool. It opens up to three more."
    )


class TrustSettings(Settings):
    tls_ca: FilePath | None = Field(
        None,
        description="The PEM authorities to trust, in place of the usual ones, when calling a "
        "`grpcs://` or `tls://` address.",
    )

    @field_validator("tls_ca")
    @classmethod
    def _holds_certificates(cls, path: Path | None) -> Path | None:
        if path is not None:
            x509.load_pem_x509_certificates(path.read_bytes())
        return path


class BusSettings(TrustSettings):
    nats_url: SecretStr = Field(description="NATS 2.9 or newer with JetStream; commas for several.")


class PeerSettings(TrustSettings):
    """Where the services that others call are. One that runs in this process needs no setting."""

    table_address: str | None = Field(None, description="The host and port of table.")
    lobby_address: str | None = Field(None, description="The host and port of lobby.")
    ranking_address: str | None = Field(None, description="The host and port of ranking.")
    replay_address: str | None = Field(None, description="The host and port of replay.")
    ai_address: str | None = Field(None, description="The host and port of ai.")
    voice_address: str | None = Field(None, description="The host and port of voice.")
