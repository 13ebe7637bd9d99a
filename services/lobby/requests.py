"""Recognizes a call that is being retried."""

from hashlib import sha256
from uuid import UUID

from trickhall.wire.refusal import bad_request

MAX_REQUEST_ID = 64


def request_key(player_id: UUID, request_id: str) -> bytes | None:
    if len(request_id) > MAX_REQUEST_ID:
        raise bad_request(f"request_id has at most {MAX_REQUEST_ID} characters")
    return sha256(player_id.bytes + request_id.encode()).digest()[:16] if request_id else None
