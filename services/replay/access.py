"""Who may see which matches."""

from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1.match_pb2 import (
    CONTEST_KIND_CHALLENGE,
    MODE_MATCHMADE,
    MODE_PUBLIC,
    Contest,
)
from trickhall.api.replay.v1.replay_pb2 import MatchFilter
from trickhall.runtime.tokens import Caller, Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request

from .archive import FOREVER, Archive, Search
from .rows import GAMES, MODES

STAFF = (Role.ANALYST, Role.OPERATOR)
READERS = (Role.PLAYER, *STAFF)
VIEWERS = (*READERS, Role.MODERATOR)
"""Moderators look at matches, and do not export them."""
PUBLIC_MODES = (MODE_PUBLIC, MODE_MATCHMADE)


def is_staff(caller: Caller | None) -> bool:
    return caller is not None and caller.role in (*STAFF, Role.MODERATOR)


def may_read(caller: Caller | None, row: Record) -> bool:
    if row["mode"] in PUBLIC_MODES or is_staff(caller):
        return True
    return caller is not None and UUID(caller.subject) in row["players"]


async def met_in_a_challenge(archive: Archive, player_id: UUID, row: Record) -> bool:
    """Whether the player sent the challenge that a match took up, or has played its cards."""
    setup = MatchSummary.FromString(row["summary"]).setup
    if setup.contest.kind == CONTEST_KIND_CHALLENGE:
        sent = await archive.find(UUID(setup.contest.id), with_log=False)
        if sent and player_id in sent["players"]:
            return True
    later = await archive.contests_naming(setup.match_id, player_id, row["ended_ms"])
    wanted = Contest(kind=CONTEST_KIND_CHALLENGE, id=setup.match_id)
    return any(MatchSummary.FromString(summary).setup.contest == wanted for summary in later)


def match_private() -> Refusal:
    message = "this match is open only to its players and to analysts"
    return Refusal(StatusCode.PERMISSION_DENIED, "MATCH_PRIVATE", message)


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
