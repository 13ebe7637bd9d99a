"""The settings of the HTTP port, which any process may have."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints
from pydantic_settings import NoDecode

from ..settings import HOST_AND_PORT, Settings, comma_separated

PAGES_LISTEN = "127.0.0.1:7421"

Origin = Annotated[
    str,
    StringConstraints(pattern=r"^https?://[^/\s]+$"),
    BeforeValidator(lambda text: text.lower().removesuffix("/")),
]


class WebSettings(Settings):
    web_listen: str | None = Field(
        None,
        pattern=HOST_AND_PORT,
        description=f"The host and port to serve HTTP on. Unset, that is `{PAGES_LISTEN}` in a "
        "process that runs web, and no other process serves HTTP.",
    )
    web_tls: bool = Field(
        False, description="Serve HTTPS in place of HTTP, with `TRICKHALL_TLS_CERT` and its key."
    )
    web_origins: Annotated[list[Origin], NoDecode, BeforeValidator(comma_separated)] = Field(
        [], description="Sites besides the server's own whose pages may call it, with commas."
    )
    web_streams_per_address: int = Field(
        5000,
        ge=1,
        description="The most WebSockets and HTTP streams that one client address may have open, "
        "and the most calls that it may have under way. A browser has two sockets.",
    )
    web_connections: int = Field(
        30_000,
        ge=2,
        description="The most connections in all, within the limit on open files. An address "
        "that is not a trusted proxy may have two thirds of them.",
    )
    web_stall_seconds: float = Field(
        30, gt=0, description="How long a client may read nothing of what is waiting for it."
    )
