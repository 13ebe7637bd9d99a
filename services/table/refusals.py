"""The ways in which table says no. `table.proto` tells clients what each means."""

from grpc import StatusCode

from trickhall.api.table.v1 import table_pb2
from trickhall.rules import Reason
from trickhall.wire.refusal import Refusal


def illegal(reason: Reason) -> Refusal:
    return Refusal(StatusCode.FAILED_PRECONDITION, reason.name, reason.value)


def match_not_found() -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "MATCH_NOT_FOUND", "there is no such match")


def match_over() -> Refusal:
    return Refusal(StatusCode.FAILED_PRECONDITION, "MATCH_OVER", "the match has ended")


def match_in_progress() -> Refusal:
    return Refusal(StatusCode.FAILED_PRECONDITION, "MATCH_IN_PROGRESS", "the match has not ended")


def match_quarantined(cause: Exception) -> Refusal:
    return Refusal(StatusCode.DATA_LOSS, "MATCH_QUARANTINED", f"cannot read the match: {cause}")


def not_seated() -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "NOT_SEATED", "you have no seat in this match")


def seat_given_up() -> Refusal:
    message = "you have left this match for good"
    return Refusal(StatusCode.FAILED_PRECONDITION, "SEAT_GIVEN_UP", message)


def no_spectators() -> Refusal:
    message = "this table does not allow spectators"
    return Refusal(StatusCode.PERMISSION_DENIED, "SPECTATORS_NOT_ALLOWED", message)


def too_many_spectators() -> Refusal:
    message = "this table has all the spectators that it can take"
    return Refusal(StatusCode.RESOURCE_EXHAUSTED, "TOO_MANY_SPECTATORS", message)


def stale_turn() -> Refusal:
    return Refusal(StatusCode.ABORTED, "STALE_TURN", "that is not the turn being played")


def command_id_reused() -> Refusal:
    message = "that command id was used for another move in this turn"
    return Refusal(StatusCode.ALREADY_EXISTS, "COMMAND_ID_REUSED", message)


def stream_replaced() -> Refusal:
    message = "you have opened newer streams on this match"
    return Refusal(StatusCode.ABORTED, "STREAM_REPLACED", message)


def table_full() -> Refusal:
    message = "the server is at capacity and is starting no new matches"
    return Refusal(StatusCode.RESOURCE_EXHAUSTED, "TABLE_FULL", message, retry_after=2.0)


def in_stream(refusal: Refusal, command_id: str = "") -> bytes:
    """A refusal as a message, which leaves the stream open."""
    return table_pb2.PlayResponse(refusal=refusal.to_message(command_id)).SerializeToString()
