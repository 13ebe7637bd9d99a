"""`trickhall replay export`."""

import argparse
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import UTC, datetime

from trickhall.api.replay.v1.replay_pb2 import ExportMatchesRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.cli.login import connected, reads_as_staff
from trickhall.cli.server import server_address
from trickhall.client.connection import Attempts
from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal

from ..formats.output import Progress
from .options import add_filter_arguments, chosen_player, match_filter
from .writing import Batch, add_output_arguments, write_matches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser)
    add_filter_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    player_id = match_filter(args, datetime.now(UTC), await chosen_player(args)).player_id
    job = {name: str(getattr(args, name)) for name in ("game", "mode", "since", "until")}
    job |= {
        "server": server_address(args),
        "player": player_id,
        "reader": "staff" if reads_as_staff(args) else f"player {args.player}",
    }
    await write_matches(args, job, lambda progress: _batches(args, player_id, progress))


async def _batches(
    args: argparse.Namespace, player_id: str, progress: Progress
) -> AsyncGenerator[Batch, None]:
    # `24h` keeps the meaning that it had when the export began.
    wanted = match_filter(args, progress.began_at, player_id)
    async with connected(args) as connection:
        replay, attempts = ReplayServiceStub(connection.channel), Attempts(connection)
        while True:
            if not await attempts.begin():
                raise TrickhallError("this needs an analyst's credential: set TRICKHALL_TOKEN")
            stream = replay.ExportMatches(
                ExportMatchesRequest(filter=wanted, cursor=progress.cursor)
            )
            try:
                async with aclosing(stream):  # type: ignore[type-var]
                    async for response in stream:
                        attempts.succeeded()
                        yield Batch(list(response.matches), response.cursor, response.remaining)
                return
            except Refusal as refusal:
                await attempts.failed(refusal)
