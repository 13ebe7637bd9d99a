"""The operator's file of OpenID Connect providers."""

import tomllib
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    SecretStr,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from trickhall.runtime.settings import SettingError

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ProviderEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: Text
    issuer: Text
    client_id: Text
    client_secret: SecretStr | None = None
    app_client_ids: tuple[Text, ...] = ()
    """Those of native apps, whose ID tokens are accepted too."""

    @field_validator("issuer")
    @classmethod
    def _cannot_be_overheard(cls, issuer: str) -> str:
        url = urlsplit(issuer)
        is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
        if not (is_local or (url.scheme == "https" and url.hostname)):
            raise ValueError("it must begin with https://")
        return issuer


def read_providers(path: Path) -> dict[str, ProviderEntry]:
    """By id, which is the name of a table in the file."""
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        return TypeAdapter(dict[str, ProviderEntry]).validate_python(tables)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (OSError, ValueError) as error:
        problem = f"it cannot be read as TOML: {error}"
    raise SettingError("oidc_providers", problem)
