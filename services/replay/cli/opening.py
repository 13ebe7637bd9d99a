"""`trickhall replay open`. A link may withhold cards, so this draws views, and not a record."""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence

import uvloop
from rich.console import Console

from trickhall.api.replay.v1.replay_pb2 import GetSharedReplayRequest, Step
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.view_pb2 import View
from trickhall.cli.login import add_login_arguments, connected
from trickhall.cli.play import board
from trickhall.cli.play.position import Position
from trickhall.client import ShareLink
from trickhall.client.client import get_profiles
from trickhall.client.tracker import merge_view

STEP_KEYS = "Enter: next move · b: back · q: quit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="a link to a shared match, or just its code")
    parser.add_argument("--step", action="store_true", help="go on from there, move by move")
    add_login_arguments(parser)


def run(args: argparse.Namespace) -> None:
    link = ShareLink.parse(args.link)
    steps, names = uvloop.run(_fetch(args, link))
    positions = dict(_positions(steps, names))
    versions = list(positions)
    # A view never holds a deal's last trick whole, so such a link opens before its last card.
    index = max(sum(each <= link.version - link.at_trick for each in versions) - 1, 0)
    console = Console(highlight=False, markup=False, emoji=False)
    while index < len(versions):
        position = positions[versions[index]]
        console.print(board.headline(position), f"· Step {versions[index]} of {len(steps)}")
        console.print(board.table_and_scores(position, console.width))
        console.print(board.hand(position, (), None))
        if not args.step:
            return
        console.print(STEP_KEYS, style="dim")
        key = (sys.stdin.readline() or "q").strip().lower()
        if key in ("q", "quit"):
            return
        index = max(index - 1, 0) if key == "b" else index + 1


async def _fetch(args: argparse.Namespace, link: ShareLink) -> tuple[list[Step], dict[str, str]]:
    async with connected(args) as connection:
        request = GetSharedReplayRequest(code=link.code, seat=link.seat)
        answer = await ReplayServiceStub(connection.channel).GetSharedReplay(request)
        people = (occupant.player_id for occupant in answer.match.summary.setup.seats)
        profiles = await get_profiles(connection, people)
    return list(answer.steps), {player: profile.name for player, profile in profiles.items()}


def _positions(steps: Sequence[Step], names: Mapping[str, str]) -> Iterator[tuple[int, Position]]:
    view = View()
    for step in steps:
        merge_view(view, step.update)
        if step.update.snapshot or step.update.events:
            yield step.update.version, Position(view, names, is_own=False)
