"""Marks the calls that came by HTTP, as a browser's do."""

from ..rpc import Call

VIA_WEB = ("via", "trickhall-web")


def came_by_http(call: Call) -> bool:
    key, name = VIA_WEB
    return name in str(call.metadata.get(key, ""))
