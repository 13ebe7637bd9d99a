"""The table at which a player tries a position of their own again."""

from uuid import UUID

from grpc import StatusCode

from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_setup


def setup_for_retry(
    earlier: pb.MatchSetup, player_id: UUID, settings: pb.TableSettings
) -> pb.MatchSetup:
    own = pb.Occupant(player_id=str(player_id))
    if own not in earlier.seats:
        raise Refusal(StatusCode.NOT_FOUND, "MATCH_NOT_FOUND", "you had no seat in such a match")
    expert = pb.Occupant(bot=pb.BOT_LEVEL_EXPERT)
    return checked_setup(
        pb.MatchSetup(
            match_id=str(new_id()),
            rules=earlier.rules,
            settings=settings,
            mode=pb.MODE_SOLO,
            seats=[seat if seat.bot or seat == own else expert for seat in earlier.seats],
            contest=pb.Contest(kind=pb.CONTEST_KIND_RETRY, id=earlier.match_id),
        )
    )
