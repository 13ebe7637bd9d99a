"""Puts the parts of accounts together, with the ways in that the settings turn on."""

from trickhall.runtime.database import Pool
from trickhall.runtime.public import PublicSettings

from ..feed import AccountsFeed
from ..limits import Limits
from ..players.players import Players
from ..settings import LobbySettings
from .accounts import Accounts
from .credentials import Credentials
from .game_center import GameCenter
from .logins import Logins
from .passkeys import Passkeys
from .passwords import Passwords
from .providers import Providers
from .signing import PlayerKeys
from .ways_in import GAME_CENTER, WaysIn


def make_accounts(
    settings: LobbySettings,
    pool: Pool,
    feed: AccountsFeed,
    keys: PlayerKeys,
    players: Players,
    limits: Limits,
) -> Accounts:
    public = PublicSettings.load()
    passkeys = Passkeys(pool, public, settings.passkey_app_origins)
    providers = Providers(pool, settings, public)
    game_center = GameCenter.configured(settings)

    offered = {provider.issuer: provider_id for provider_id, provider in providers.by_id.items()}
    if passkeys.domain:
        offered[passkeys.domain] = ""
    if game_center:
        offered[GAME_CENTER] = ""
    ways_in = WaysIn(pool, feed, offered)
    return Accounts(
        pool=pool,
        keys=keys,
        players=players,
        logins=Logins(pool, feed, keys, settings.access_token_seconds),
        ways_in=ways_in,
        credentials=Credentials(
            pool, limits, ways_in, Passwords(), passkeys, providers, game_center
        ),
        public_url=public.public_url or "",
    )
