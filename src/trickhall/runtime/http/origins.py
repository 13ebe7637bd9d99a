"""Which sites' pages may call the API."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit


class Origins:
    def __init__(self, listed: Collection[str], listening_on: str) -> None:
        self._listed = listed
        self._local_only = _is_loopback(listening_on)

    def allow(self, origin: str, host: str) -> bool:
        """`origin` and `host` are the request's headers of those names."""
        if origin in self._listed:
            return True
        if origin == f"https://{host}":
            return True
        # Any site can point its own name at 127.0.0.1, and so look like our own origin. It cannot
        # over HTTPS, for which we or our gateway would need a certificate in that name.
        return origin == f"http://{host}" and (not self._local_only or _is_loopback(host))


def _is_loopback(address: str) -> bool:
    try:
        name = urlsplit(f"//{address}").hostname or ""
        return name.rpartition(".")[2] == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
