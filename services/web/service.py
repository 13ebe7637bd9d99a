"""Wires web together."""

from trickhall.runtime.host import Host, installed_services
from trickhall.runtime.settings import SettingError

from .files import files_by_path
from .site import Site

# Without these two nobody can play. The client does without any of the others.
ESSENTIAL_SERVICES = ("lobby", "table")


async def start(host: Host) -> None:
    host.http.pages = Site(files_by_path()).serve
    # A gateway sends the API straight to its services. Without one, a page can reach only us.
    for name in ESSENTIAL_SERVICES:
        if host.address_of(name) is None:
            raise SettingError(f"{name}_address", "it must be set")
    host.pass_on(*set(installed_services()) - {"web"})
