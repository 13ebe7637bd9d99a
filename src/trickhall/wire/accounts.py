"""The account of a deal's score, which a viewer's copy of its line carries and the log does not."""

from functools import lru_cache

from trickhall.api.game.v1 import game_pb2
from trickhall.games.accounts import Account, Part, PartKind, Remark, RemarkKind
from trickhall.games.state import ScoreLine

from .values import encode_score_line

_PARTS: frozenset[int] = frozenset(PartKind)
_REMARKS: frozenset[int] = frozenset(RemarkKind)


@lru_cache(maxsize=256)
def encode_explained_line(line: ScoreLine, account: Account) -> game_pb2.ScoreLine:
    """The result is shared: copy it before changing it."""
    message = game_pb2.ScoreLine()
    message.CopyFrom(encode_score_line(line))
    for score, parts in zip(message.seats, account.parts, strict=False):
        score.MergeFromString(_encode_parts(parts))
    message.remarks.extend(map(encode_remark, account.remarks))
    return message


@lru_cache(maxsize=4096)
def _encode_parts(parts: tuple[Part, ...]) -> bytes:
    messages = [game_pb2.ScorePart(**part._asdict()) for part in parts]
    return game_pb2.SeatScore(parts=messages).SerializeToString()


def encode_remark(remark: Remark) -> game_pb2.Remark:
    return game_pb2.Remark(**remark._asdict())


def decode_account(message: game_pb2.ScoreLine) -> Account:
    """Leaves out the kinds that only a later release knows."""
    parts = tuple(
        tuple(Part(PartKind(part.kind), part.points) for part in score.parts if part.kind in _PARTS)
        for score in message.seats
    )
    return Account(parts, decode_remarks(message))


def decode_remarks(holder: game_pb2.ScoreLine | game_pb2.ShownRuns) -> tuple[Remark, ...]:
    return tuple(
        Remark(RemarkKind(each.kind), tuple(each.seats), each.points, each.against, each.bides)
        for each in holder.remarks
        if each.kind in _REMARKS
    )
