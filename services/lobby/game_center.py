"""Game Center's identity signatures."""

from .settings import LobbySettings


class GameCenter:
    @classmethod
    def configured(cls, settings: LobbySettings) -> "GameCenter | None":
        return None
