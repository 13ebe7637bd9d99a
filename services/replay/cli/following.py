"""`trickhall replay export --follow`."""

import argparse
import asyncio
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from pathlib import Path

from trickhall.api.replay.v1.results_pb2 import Announcement, FollowResultsRequest
from trickhall.api.replay.v1.results_pb2_grpc import ResultsServiceStub
from trickhall.cli.login import connected, reads_as_staff
from trickhall.client.reopening import reopening
from trickhall.errors import TrickhallError
from trickhall.wire.json_text import json_text

from ..formats.growing import growing_file
from ..formats.output import RESULTS, TEXT_ENCODERS
from ..formats.progress import Progress
from .options import match_filter


async def follow(args: argparse.Namespace, job: dict[str, str]) -> None:
    """Runs until it is interrupted."""
    if args.format not in (RESULTS, *TEXT_ENCODERS):
        raise TrickhallError("Parquet cannot be followed: export to the same folder again instead")
    if not reads_as_staff(args):
        raise TrickhallError("--follow needs an analyst's credential: set TRICKHALL_TOKEN")
    fresh = Progress(job | {"format": args.format}, cursor=args.after or "")
    if args.out == "-":
        await _until_stopped(args, fresh, _to_standard_output)
        return
    with growing_file(Path(args.out), fresh, overwrite=args.overwrite) as file:
        await _until_stopped(args, file.progress, file.append)


def _to_standard_output(lines: bytes) -> None:
    sys.stdout.buffer.write(lines)
    sys.stdout.buffer.flush()


async def _until_stopped(
    args: argparse.Namespace, progress: Progress, write: Callable[[bytes], None]
) -> None:
    copying = asyncio.create_task(_copy(args, progress, write))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, copying.cancel)
    with suppress(asyncio.CancelledError):
        await copying


async def _copy(
    args: argparse.Namespace, progress: Progress, write: Callable[[bytes], None]
) -> None:
    wanted = match_filter(args, progress.began_at, progress.job["player"])
    request = FollowResultsRequest(
        filter=wanted, cursor=progress.cursor, with_logs=args.format != RESULTS
    )
    async with connected(args) as connection:
        results = ResultsServiceStub(connection.plain_channel("replay"))
        responses = reopening(
            connection, lambda token: results.FollowResults(request, metadata=token), for_ever=True
        )
        async with aclosing(responses):
            async for response in responses:
                request.cursor = progress.cursor = response.cursor
                write(_lines(args.format, response.announcements))


def _lines(format_name: str, announcements: Sequence[Announcement]) -> bytes:
    if format_name == RESULTS:
        return "".join(f"{json_text(each)}\n" for each in announcements).encode()
    matches = []
    for each in announcements:
        match each.WhichOneof("kind"):
            case "match_ended" if not each.match_ended.sealed:
                matches.append(each.match_ended)
            case "match_opened":
                matches.append(each.match_opened)
            case "match_voided":
                news = "counts again" if each.match_voided.undone else "was voided"
                print(f"The match {each.match_voided.match_id} {news}.", file=sys.stderr)
    return b"".join(TEXT_ENCODERS[format_name](matches))
