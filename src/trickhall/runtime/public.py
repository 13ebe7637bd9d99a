"""The address at which players open the game. Origins, passkeys and sign-in links follow it."""

from urllib.parse import urlsplit

from pydantic import AnyHttpUrl, Field, field_validator

from .settings import Settings

DEFAULT_PORTS = {"http": 80, "https": 443}


def origin_of(text: str) -> str:
    """As a browser writes it: lower case, in ASCII, and without a default port."""
    url = AnyHttpUrl(text.strip())
    if url.path != "/" or url.query or url.fragment or url.username or url.password:
        raise ValueError("it must be a scheme and a host, such as https://play.example.com")
    port = "" if url.port == DEFAULT_PORTS[url.scheme] else f":{url.port}"
    return f"{url.scheme}://{url.host}{port}"


class PublicSettings(Settings):
    public_url: str | None = Field(
        None,
        description="Where players open the game, such as `https://play.example.com`. Passkeys "
        "belong to its host, so they stop working if that changes. `up` sets it.",
    )

    @field_validator("public_url")
    @classmethod
    def _as_origin(cls, text: str | None) -> str | None:
        return text and origin_of(text)

    @property
    def public_host(self) -> str | None:
        return urlsplit(self.public_url).hostname if self.public_url else None
