"""How often a player or an address may do things. Each replica counts by itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.limits import LimitSettings
from trickhall.runtime.rpc import Call


class Limits:
    """Those by address leave room for a school of a thousand behind one router."""

    def __init__(self, settings: LimitSettings, proxies: ProxySettings) -> None:
        limit = settings.limit
        self.guests_by_address = limit("new players from this address", 2000, 1)
        self.sign_ins_by_address = limit("sign-ins from this address", 2000, 2)
        self.profiles_by_address = limit("reads of profiles from this address", 10_000, 100)
        self.live_lists_by_address = limit("lists of live matches from this address", 2000, 100)
        self.wrong_codes_by_address = limit("wrong codes from this address", 1000, 2)
        self.ceremonies_by_address = limit("sign-ins begun from this address", 2000, 5)
        self.wrong_sign_in_codes = limit("wrong codes from this address", 100, 1 / 2)
        self.wrong_passwords_by_name = limit("wrong passwords", 100, 1 / 10)
        self.wrong_passwords_by_name_and_address = limit("wrong passwords", 10, 1 / 30)
        self.wrong_codes = limit("wrong codes", 20, 1 / 10)
        self.invitations = limit("invitations and friend requests", 40, 1 / 10)
        self.account_changes = limit("changes to the account", 60, 1 / 10)
        self.tables = limit("new tables", 60, 2)
        self.retries = limit("second tries", 30, 1 / 10)
        self.tournaments = limit("new tournaments", 10, 1 / 360)
        self.tournaments_by_address = limit("new tournaments from this address", 100, 1 / 60)
        self.tournament_changes = limit("changes to tournaments", 60, 1 / 2)
        self.calls = limit("calls", 600, 50)
        self.address_of = proxies.network_of

    @contextmanager
    def guessing_codes(self, call: Call, reason: str, unlimited: bool) -> Iterator[None]:
        """Counts the calls that are refused for this reason as wrong codes."""
        if unlimited:
            yield
            return
        with (
            self.wrong_codes.count_refusals(call.player_id, reason),
            self.wrong_codes_by_address.count_refusals(self.address_of(call), reason),
        ):
            yield
