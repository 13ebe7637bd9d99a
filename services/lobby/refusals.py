"""The lobby's refusals that are raised in more than one place."""

from datetime import datetime

from grpc import StatusCode

from trickhall.wire.refusal import Refusal


def not_now(reason: str, message: str) -> Refusal:
    return Refusal(StatusCode.FAILED_PRECONDITION, reason, message)


def player_not_found() -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "PLAYER_NOT_FOUND", "there is no such player")


def room_not_found(message: str = "you are not in that room, or it has closed") -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "ROOM_NOT_FOUND", message)


def not_welcome() -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "NOT_WELCOME", "you cannot join that room")


def not_host() -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "NOT_HOST", "only the host can do that")


def not_friends() -> Refusal:
    return not_now("NOT_FRIENDS", "that player is not your friend")


def banned(reason: str, until: datetime | None = None) -> Refusal:
    term = f" until {until:%Y-%m-%d %H:%M} UTC" if until else ""
    message = f"this account is banned{term}" + (f": {reason}" if reason else "")
    return Refusal(StatusCode.PERMISSION_DENIED, "BANNED", message)


def account_deleted() -> Refusal:
    return Refusal(StatusCode.UNAUTHENTICATED, "ACCOUNT_DELETED", "this account no longer exists")
