"""What news of a room or of the queue means to someone who is waiting for a match."""

from grpc import StatusCode

from trickhall.api.lobby.v1 import matchmaking_pb2, room_pb2
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.wire.refusal import Refusal

_LAPSES = {
    room_pb2.LAPSE_TERMS_CHANGED: ("TERMS_CHANGED", "the host has changed the table's terms"),
    room_pb2.LAPSE_SEATED_ELSEWHERE: ("SEATED_ELSEWHERE", "another match of yours has begun"),
}


def own_seat(room: room_pb2.Room, player_id: str) -> room_pb2.RoomSeat:
    return next(seat for seat in room.seats if seat.occupant.player_id == player_id)


def seat_from_room(room: room_pb2.Room, player_id: str, after: str) -> Assignment | None:
    """None while it is worth waiting. Raises when no match can start until the player agrees."""
    if room.assignment.match_id not in ("", after):
        return room.assignment
    if lapse := own_seat(room, player_id).lapse:
        reason, cause = _LAPSES.get(lapse, ("NOT_READY", "the table has changed"))
        raise Refusal(StatusCode.ABORTED, reason, f"{cause}: agree again to play here")
    return None


def awaits_host(room: room_pb2.Room, played: Assignment) -> bool:
    """Whether the players of a match have all asked for another, and it has yet to be started.

    That happens if the host was offline at the last vote. Raises if they are no longer the same.
    """
    known = {"", *(seat.player_id for seat in played.setup.seats)}
    has_newcomer = any(seat.occupant.player_id not in known for seat in room.seats)
    if has_newcomer and not own_seat(room, room.host_id).ready:
        message = "someone new has sat down: start the match yourself"
        raise Refusal(StatusCode.ABORTED, "NOT_READY", message)
    return room.state == room_pb2.ROOM_STATE_WAITING and all(seat.ready for seat in room.seats)


def seat_from_queue(status: matchmaking_pb2.QueueStatus) -> Assignment | None:
    """None while it is worth waiting. Raises when the ticket is gone."""
    if status.state == matchmaking_pb2.QUEUE_STATE_NOT_QUEUED:
        cause = ", because another match of yours has begun" * status.seated_elsewhere
        raise Refusal(StatusCode.ABORTED, "NOT_QUEUED", f"you are no longer in the queue{cause}")
    return status.assignment if status.state == matchmaking_pb2.QUEUE_STATE_MATCHED else None
