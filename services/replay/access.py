"""Who may see which matches."""

from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE, MODE_PUBLIC
from trickhall.api.replay.v1.replay_pb2 import MatchFilter
from trickhall.runtime.tokens import Caller, Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request

from .archive import FOREVER, Search
from .rows import GAMES, MODES

STAFF = (Role.ANALYST, Role.OPERATOR)
READERS = (Role.PLAYER, *STAFF)
PUBLIC_MODES = (MODE_PUBLIC, MODE_MATCHMADE)


def is_staff(caller: Caller | None) -> bool:
    return caller is not None and caller.role in STAFF


def check_may_read(caller: Caller | None, row: Record) -> None:
    if row["mode"] in PUBLIC_MODES or is_staff(caller):
        return
    if caller is None or UUID(caller.subject) not in row["players"]:
        message = "this match is open only to its players and to analysts"
        raise Refusal(StatusCode.PERMISSION_DENIED, "MATCH_PRIVATE", message)


def permitted_search(caller: Caller | None, wanted: MatchFilter) -> Search:
    """What the filter asks for, narrowed to what the caller may see."""
    player = parse_id(wanted.player_id, "filter.player_id") if wanted.player_id else None
    modes = [wanted.mode] if wanted.mode else MODES
    if not is_staff(caller):
        own = UUID(caller.subject) if caller else None
        public = [mode for mode in modes if mode in PUBLIC_MODES]
        if not public:
            player = player or own
        if own is None or player != own:
            modes = public
    try:
        since = wanted.since.ToMilliseconds() if wanted.HasField("since") else -FOREVER
        until = wanted.until.ToMilliseconds() if wanted.HasField("until") else FOREVER
    except ValueError:
        raise bad_request("filter.since and filter.until must be in the years 1 to 9999") from None
    return Search(player, modes, [wanted.game] if wanted.game else GAMES, since, until)


def permitted_export(caller: Caller, wanted: MatchFilter) -> Search:
    search = permitted_search(caller, wanted)
    if is_staff(caller):
        return search
    if search.player_id not in (None, UUID(caller.subject)):
        message = "exporting another player's matches needs an analyst's credential"
        raise Refusal(StatusCode.PERMISSION_DENIED, "ROLE_NOT_ALLOWED", message)
    return search._replace(
        player_id=UUID(caller.subject), modes=[wanted.mode] if wanted.mode else MODES
    )
