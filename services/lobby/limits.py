"""How often a player or an address may do things. Each replica counts by itself."""

from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.limits import LimitSettings


class Limits:
    """Those by address leave room for a school of a thousand behind one router."""

    def __init__(self, settings: LimitSettings, proxies: ProxySettings) -> None:
        limit = settings.limit
        self.guests_by_address = limit("new players from this address", 2000, 1)
        self.sign_ins_by_address = limit("sign-ins from this address", 2000, 2)
        self.profiles_by_address = limit("reads of profiles from this address", 10_000, 100)
        self.wrong_codes_by_address = limit("wrong codes from this address", 1000, 2)
        self.ceremonies_by_address = limit("sign-ins begun from this address", 2000, 5)
        self.wrong_sign_in_codes = limit("wrong codes from this address", 100, 1 / 2)
        self.wrong_passwords_by_name = limit("wrong passwords", 100, 1 / 10)
        self.wrong_passwords_by_name_and_address = limit("wrong passwords", 10, 1 / 30)
        self.wrong_codes = limit("wrong codes", 20, 1 / 10)
        self.invitations = limit("invitations and friend requests", 40, 1 / 10)
        self.account_changes = limit("changes to the account", 60, 1 / 10)
        self.tables = limit("new tables", 60, 2)
        self.calls = limit("calls", 600, 50)
        self.address_of = proxies.network_of
