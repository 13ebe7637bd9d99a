"""Marks the calls that the web service makes for a browser."""

from .rpc import Call

VIA_WEB = ("via", "trickhall-web")


def is_bridged(call: Call) -> bool:
    key, name = VIA_WEB
    return name in str(call.metadata.get(key, ""))
