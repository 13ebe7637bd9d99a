"""Short-lived credentials for coturn, which checks them with a secret that it shares with us."""

import base64
import hmac
import time
from uuid import UUID

from trickhall.api.voice.v1.call_pb2 import IceServer
from trickhall.runtime.settings import SettingError

from .settings import VoiceSettings

RENEWAL_SECONDS = 300


class Turn:
    def __init__(self, settings: VoiceSettings) -> None:
        self._urls = [url.strip() for url in (settings.turn_urls or "").split(",") if url]
        self._secret = settings.turn_secret.get_secret_value() if settings.turn_secret else ""
        self.can_relay = any(url.startswith("turn") for url in self._urls)
        if self.can_relay and not self._secret:
            raise SettingError("turn_secret", "it must be set when there is a TURN server")

    def servers_for(self, player_id: UUID) -> list[IceServer]:
        """The same for five minutes on end, and good for five more after that."""
        if not self._urls:
            return []
        expiry = (int(time.time()) // RENEWAL_SECONDS + 2) * RENEWAL_SECONDS
        # coturn counts its quota by what follows the colon.
        username = f"{expiry}:{player_id}"
        digest = hmac.digest(self._secret.strip().encode(), username.encode(), "sha1")
        credential = base64.b64encode(digest).decode()
        return [IceServer(urls=self._urls, username=username, credential=credential)]
