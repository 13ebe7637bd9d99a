"""The lobby's own settings."""

from typing import Annotated

from pydantic import BeforeValidator, Field, FilePath
from pydantic_settings import NoDecode

from trickhall.runtime.settings import Settings, comma_separated


class LobbySettings(Settings):
    access_token_seconds: int = Field(
        900, ge=2, le=3600, description="How long an access token works."
    )
    room_idle_seconds: float = Field(
        1800, gt=0, description="How long a room stays open with no change and no match."
    )
    queue_bots_seconds: float = Field(
        20, ge=0, description="How long a queued player waits before bots may fill the table."
    )
    oidc_providers: FilePath | None = Field(
        None, description="A TOML file of OpenID Connect providers. None is offered without it."
    )
    passkey_app_origins: Annotated[list[str], NoDecode, BeforeValidator(comma_separated)] = Field(
        [],
        description="Origins besides the public address that may use passkeys, with commas, such "
        "as an Android app's `android:apk-key-hash:HASH`.",
    )
    game_center_bundle_id: str | None = Field(
        None, description="The app's bundle id. Game Center sign-in is off without it."
    )
    game_center_issuers: FilePath | None = Field(
        None, description="A PEM file of the authorities trusted to issue Apple's certificate."
    )
