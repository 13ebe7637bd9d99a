"""The refusals that more than one of voice's calls gives."""

from grpc import StatusCode

from trickhall.api.voice.v1 import chat_pb2 as pb
from trickhall.wire.refusal import Refusal, bad_request

MAX_ID = 64

_RESTRICTIONS = {
    pb.RESTRICTION_RATED_PARTNERS: "rated partners have only quick phrases until the match ends",
    pb.RESTRICTION_NOT_PLAYING: "only its players may talk while a match is being played",
    pb.RESTRICTION_NO_RELAY: "this server has no TURN relay, so only private tables have voice",
}


def restricted(restriction: pb.Restriction.ValueType) -> Refusal:
    reason = pb.Restriction.Name(restriction).removeprefix("RESTRICTION_")
    return Refusal(StatusCode.FAILED_PRECONDITION, reason, _RESTRICTIONS[restriction])


def chat_banned(ban: pb.ChatBan) -> Refusal:
    until = f" until {ban.until.ToDatetime():%Y-%m-%d %H:%M} UTC" if ban.HasField("until") else ""
    reason = f": {ban.reason}" if ban.reason else ""
    message = f"you are barred from chat and voice{until}{reason}"
    return Refusal(StatusCode.PERMISSION_DENIED, "CHAT_BANNED", message)


def not_seated() -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "NOT_SEATED", "you are not at that table")


def not_in_call() -> Refusal:
    message = "you have left the call, or have joined it from somewhere else"
    return Refusal(StatusCode.ABORTED, "NOT_IN_CALL", message)


def checked_id(text: str, field: str) -> str | None:
    """An id that the client chose, or None if it gave none."""
    if len(text) > MAX_ID:
        raise bad_request(f"{field} must have at most {MAX_ID} characters")
    return text or None
