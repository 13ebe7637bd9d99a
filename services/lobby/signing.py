"""Signs players' tokens with whichever key the secrets folder holds now."""

import time
from pathlib import Path
from uuid import UUID

from trickhall.runtime.secrets import LONGEST_PLAYER_TOKEN
from trickhall.runtime.tokens import KEY_FILE_POLL, Role, Signer


class PlayerKey:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._signer = Signer.from_file(path)
        self._next_look = 0.0

    def access_token(self, player_id: UUID, lifetime: float) -> str:
        return self._current().sign(Role.PLAYER, str(player_id), lifetime)

    def seat_ticket(self, player_id: UUID, match_id: UUID) -> str:
        return self._current().sign(Role.SEAT, str(player_id), LONGEST_PLAYER_TOKEN, match_id)

    def _current(self) -> Signer:
        if time.monotonic() > self._next_look:
            self._signer = Signer.from_file(self._path)
            self._next_look = time.monotonic() + KEY_FILE_POLL
        return self._signer
