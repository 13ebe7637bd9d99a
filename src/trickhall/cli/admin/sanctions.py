"""The commands impose and lift sanctions as the console does, so that the player is told."""

import argparse
from collections.abc import Iterable
from datetime import UTC, datetime

from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.api.lobby.v1.moderation_pb2_grpc import ModerationAdminServiceStub
from trickhall.api.lobby.v1.rulings_pb2 import Sanction, SanctionKind, SanctionRecord
from trickhall.cli.options import number
from trickhall.cli.text import printable
from trickhall.client.connection import Connection
from trickhall.wire.ids import new_id


def add_reason_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--reason", default="", type=printable, help="what the player is told")


def add_uphold_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--uphold",
        default=[],
        type=number(int, 1, 2**31 - 1),
        nargs="+",
        metavar="N",
        help="close these reports about the player, and tell those who made them",
    )


async def impose(
    connection: Connection,
    player_id: str,
    measure: pb.Measure,
    reason: str,
    reports: Iterable[int] = (),
) -> SanctionRecord:
    request = pb.DecideRequest(
        request_id=str(new_id()),
        player_id=player_id,
        measures=[measure],
        reason=reason,
        reports=reports,
    )
    (imposed,) = (await ModerationAdminServiceStub(connection.channel).Decide(request)).sanctions
    return imposed


async def lift(
    connection: Connection, player_id: str, kind: SanctionKind.ValueType, reason: str
) -> None:
    """Undoes all of a kind that are in force."""
    moderation = ModerationAdminServiceStub(connection.channel)
    dossier = await moderation.GetDossier(pb.GetDossierRequest(player_id=player_id))
    for record in dossier.sanctions:
        if record.sanction.kind == kind and _is_in_force(record.sanction):
            await moderation.Undo(pb.UndoRequest(sanction_id=record.sanction.id, reason=reason))


def _is_in_force(sanction: Sanction) -> bool:
    has_ended = sanction.HasField("until") and sanction.until.ToDatetime(UTC) <= datetime.now(UTC)
    return not (has_ended or sanction.HasField("undone_at"))
