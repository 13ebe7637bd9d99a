"""Wires ranking together."""

from trickhall.runtime.host import Host


async def start(host: Host) -> None:
    await host.bus()
