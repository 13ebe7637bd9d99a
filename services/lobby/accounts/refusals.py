"""What a caller is told whose login or credential does not hold."""

from collections.abc import Iterator
from contextlib import contextmanager

from grpc import StatusCode

from trickhall.runtime.revocations import Reason, refusal_for
from trickhall.wire.refusal import Refusal


def session_ended() -> Refusal:
    return refusal_for(Reason.SESSION_ENDED)


def unproven(reason: str, message: str) -> Refusal:
    return Refusal(StatusCode.UNAUTHENTICATED, reason, message)


def identity_invalid(message: str) -> Refusal:
    return unproven("IDENTITY_INVALID", message)


@contextmanager
def while_signed_in() -> Iterator[None]:
    """To a caller with a token, UNAUTHENTICATED would mean "refresh, and guess again"."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code is not StatusCode.UNAUTHENTICATED:
            raise
        raise Refusal(StatusCode.PERMISSION_DENIED, refusal.reason, str(refusal)) from None
