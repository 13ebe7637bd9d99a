"""Signs players' tokens with whichever key the secrets folder holds now."""

from pathlib import Path
from uuid import UUID

from trickhall.runtime.secrets import LONGEST_PLAYER_TOKEN
from trickhall.runtime.tokens import Role, Signer


class PlayerKey:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._written_at = path.stat().st_mtime_ns
        self._signer = Signer.from_file(path)

    def access_token(self, player_id: UUID, lifetime: float) -> str:
        return self._current().sign(Role.PLAYER, str(player_id), lifetime)

    def seat_ticket(self, player_id: UUID, match_id: UUID) -> str:
        return self._current().sign(Role.SEAT, str(player_id), LONGEST_PLAYER_TOKEN, match_id)

    def _current(self) -> Signer:
        if (written_at := self._path.stat().st_mtime_ns) != self._written_at:
            self._signer, self._written_at = Signer.from_file(self._path), written_at
        return self._signer
