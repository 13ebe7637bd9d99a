"""What a credential turns into once it has been checked."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple
from uuid import UUID

from trickhall.runtime.database import Connection


class Evidence(NamedTuple):
    player_id: UUID
    use: Callable[[Connection], Awaitable[None]]
    """Runs with the account locked, and refuses if the credential has ended since its check."""
    code_kind: str | None = None


class Identity(NamedTuple):
    """A passkey, or who a provider or Game Center says that someone is."""

    issuer: str
    subject: str
    name: str = ""
    public_key: bytes | None = None
    sign_count: int = 0
