"""`trickhall replay export`."""

import argparse
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from datetime import UTC, datetime

from trickhall.api.events.v1.events_pb2 import MatchVoided
from trickhall.api.game.v1.match_pb2 import VoidReason
from trickhall.api.replay.v1.replay_pb2 import ExportMatchesRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.cli.login import connected, reads_as_staff
from trickhall.cli.server import server_address
from trickhall.client.connection import Attempts
from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal
from trickhall.wire.words import word

from ..formats.output import FORMATS, RESULTS
from ..formats.progress import Progress
from .following import follow
from .options import add_filter_arguments, chosen_player, match_filter
from .writing import Batch, add_output_arguments, write_matches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser, (*FORMATS, RESULTS))
    add = parser.add_argument
    add("--follow", action="store_true", help="go on, and add each match as it ends")
    add("--after", metavar="CURSOR", help="with --follow: begin after the result with this cursor")
    add_filter_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    player_id = match_filter(args, datetime.now(UTC), await chosen_player(args)).player_id
    job = {name: str(getattr(args, name)) for name in ("game", "mode", "since", "until")}
    job |= {
        "server": server_address(args),
        "player": player_id,
        "reader": "staff" if reads_as_staff(args) else f"player {args.player}",
    }
    if args.follow:
        await follow(args, job)
    elif args.after or args.format == RESULTS:
        raise TrickhallError(f"--after and --format {RESULTS} go with --follow")
    else:
        await write_matches(args, job, lambda progress: _batches(args, player_id, progress))


async def _batches(
    args: argparse.Namespace, player_id: str, progress: Progress
) -> AsyncGenerator[Batch, None]:
    # `24h` keeps the meaning that it had when the export began.
    request = ExportMatchesRequest(filter=match_filter(args, progress.began_at, player_id))
    if progress.earlier_cursor:
        request.earlier.cursor = progress.earlier_cursor
        request.earlier.through_sequence = progress.after_sequence
    async with connected(args) as connection:
        replay, attempts = ReplayServiceStub(connection.channel), Attempts(connection)
        while True:
            if not await attempts.begin():
                raise TrickhallError("this needs an analyst's credential: set TRICKHALL_TOKEN")
            request.cursor = progress.cursor
            stream, is_first = replay.ExportMatches(request), True
            try:
                async with aclosing(stream):  # type: ignore[type-var]
                    async for response in stream:
                        attempts.succeeded()
                        if is_first:
                            progress.voids, is_first = _reasons(response.earlier_voids), False
                        yield Batch(list(response.matches), response.cursor, response.remaining)
                return
            except Refusal as refusal:
                await attempts.failed(refusal)


def _reasons(voids: Iterable[MatchVoided]) -> dict[str, str | None]:
    return {void.match_id: word(VoidReason.DESCRIPTOR, void.reason) for void in voids}
