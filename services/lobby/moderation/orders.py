"""What a moderator asks for, checked. No I/O."""

import secrets
from datetime import timedelta
from typing import NamedTuple, Self
from uuid import UUID

from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.api.lobby.v1 import rulings_pb2
from trickhall.api.lobby.v1.rulings_pb2 import SanctionKind
from trickhall.runtime.tokens import Caller, Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request
from trickhall.wire.text import one_line

from ..requests import request_key

MAX_REASON = 200
MOST_MATCHES = 500
MOST_CLOSED = 100
LONGEST_TERM_DAYS = 3650
_WITH_A_TERM = (rulings_pb2.SANCTION_KIND_MUTE, rulings_pb2.SANCTION_KIND_BAN)


class Order(NamedTuple):
    id: UUID
    player_id: UUID
    moderator: str
    reason: str
    terms: dict[SanctionKind.ValueType, timedelta | None]
    """Every measure, with its length if it has one."""
    match_ids: set[UUID]
    reports: set[int]
    flag_ids: set[UUID]

    @classmethod
    def of(cls, request: pb.DecideRequest, caller: Caller) -> Self:
        player_id = parse_id(request.player_id, "player_id")
        terms = {measure.kind: _term_of(measure) for measure in request.measures}
        if len(terms) < len(request.measures):
            raise bad_request("measures may have one of each kind")
        if not (terms or request.reports or request.flag_ids):
            raise bad_request("give measures, reports or flag_ids")
        if max(len(request.reports), len(request.flag_ids)) > MOST_CLOSED:
            raise bad_request(f"reports and flag_ids may each list {MOST_CLOSED}")
        matches = (each for measure in request.measures for each in measure.match_ids)
        return cls(
            id=UUID(bytes=request_key(player_id, request.request_id) or secrets.token_bytes(16)),
            player_id=player_id,
            moderator=caller.subject,
            reason=checked_reason(request.reason, caller) if terms else "",
            terms=terms,
            match_ids={parse_id(each, "measures.match_ids") for each in matches},
            reports=set(request.reports),
            flag_ids={parse_id(each, "flag_ids") for each in request.flag_ids},
        )


def checked_reason(typed: str, caller: Caller) -> str:
    """The operator's commands may leave it out."""
    reason, least = one_line(typed, "reason"), int(caller.role is not Role.OPERATOR)
    if not least <= len(reason) <= MAX_REASON:
        raise bad_request(f"reason must have from {least} to {MAX_REASON} characters")
    return reason


def _term_of(measure: pb.Measure) -> timedelta | None:
    if not measure.kind:
        raise bad_request("each of measures needs a kind")
    is_void = measure.kind == rulings_pb2.SANCTION_KIND_VOID
    if is_void != bool(measure.match_ids) or len(measure.match_ids) > MOST_MATCHES:
        raise bad_request(f"a void, and no other measure, has from 1 to {MOST_MATCHES} match_ids")
    if not measure.HasField("duration"):
        return None
    if measure.kind not in _WITH_A_TERM:
        raise bad_request("only a mute or a ban has a duration")
    if not 1 <= measure.duration.seconds <= LONGEST_TERM_DAYS * 86400:
        raise bad_request(f"duration must be from a second to {LONGEST_TERM_DAYS} days")
    return measure.duration.ToTimedelta()
