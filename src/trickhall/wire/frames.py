"""What both ends of a socket agree on. docs/http.md describes it."""

import struct

BINARY_PROTOCOL, JSON_PROTOCOL = "trickhall.v1.proto", "trickhall.v1.json"
MESSAGE, OPEN, CANCEL, END = range(4)
HEAD = struct.Struct("!BI")
"""A binary frame's kind, and its stream's number."""


def socket_path(service: str) -> str:
    """Where the streams of a service, such as "voice", are served."""
    return "/socket/table" if service == "table" else "/socket/lobby"
