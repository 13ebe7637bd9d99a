"""Web's own settings."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints
from pydantic_settings import NoDecode

from trickhall.runtime.settings import Settings, comma_separated

Origin = Annotated[
    str,
    StringConstraints(pattern=r"^https?://[^/\s]+$"),
    BeforeValidator(lambda text: text.lower().removesuffix("/")),
]


class WebSettings(Settings):
    web_listen: str = Field(
        "127.0.0.1:7421", pattern=r"^.+:\d{1,5}$", description="The host and port to serve HTTP on."
    )
    web_tls: bool = Field(
        False, description="Serve HTTPS in place of HTTP, with `TRICKHALL_TLS_CERT` and its key."
    )
    web_origins: Annotated[list[Origin], NoDecode, BeforeValidator(comma_separated)] = Field(
        [], description="Sites besides the bridge's own whose pages may call it, with commas."
    )
    web_streams_per_address: int = Field(
        5000,
        ge=1,
        description="The most WebSockets that one client address may have open, and the most "
        "calls that it may have under way. A browser at a table has three sockets.",
    )
    web_connections: int = Field(
        18_000,
        ge=2,
        description="The most connections in all, within the limit on open files. An address "
        "that is not a trusted proxy may have two thirds of them.",
    )
    web_stall_seconds: float = Field(
        30, gt=0, description="How long a client may read nothing of what is waiting for it."
    )
