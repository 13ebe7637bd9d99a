"""`trickhall replay share`."""

import argparse
import sys

from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.cli.login import add_login_arguments, signed_in
from trickhall.cli.options import number
from trickhall.cli.site import site_of
from trickhall.cli.text import printable
from trickhall.client import Client, ShareLink
from trickhall.errors import TrickhallError
from trickhall.matches.state import states_of
from trickhall.rules.records import judge_record
from trickhall.wire.paging import pages

from ..formats.records import record_for
from .moments import index_of, moments_of

PAGE = 200
REACHES = {
    pb.REACH_PUBLIC: "The match is public, and stays open to all if you withdraw this link.",
    pb.REACH_ALL_CARDS: "Whoever has the link sees your name and every card.",
    pb.REACH_OWN_SEAT: "Whoever has the link sees your name and what your seat saw, "
    "but not the others' names or hands.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", nargs="?", metavar="ID", help="left out, your links are listed")
    parser.add_argument(
        "--seat", type=number(int, 0, 3), metavar="N", help="open at this seat (default: yours)"
    )
    parser.add_argument("--at", metavar="MOVE", help="open after this move: 27, or 3:5 for deal 3")
    parser.add_argument(
        "--site", metavar="URL", help="where browsers reach the server (default: as it says)"
    )
    add_login_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        site = args.site or await site_of(client)
        if args.match is not None:
            print(printable((await _share(client, args)).url(site)))
        elif shares := await shares_of(client):
            for share in shares:
                print(printable(f"{share.match_id}  {ShareLink(share.code, share.seat).url(site)}"))
        else:
            print("You have shared no matches.", file=sys.stderr)
            return
    if not site:
        print("Put the server's web address in front, or give it as --site.", file=sys.stderr)


async def shares_of(client: Client) -> list[pb.Share]:
    listed = pages(client.replay.ListShares, pb.ListSharesRequest(page_size=PAGE))
    return [share async for page in listed for share in page.shares]


def place_in(match: pb.Match, move: str) -> tuple[int, bool]:
    """The `version` and `at_trick` of a link to the position after a move."""
    moments = moments_of(judge_record(record_for(match)))
    wanted = moments[index_of(moments, move)].state
    ends_deal = len(wanted.sheet) > wanted.deal.number
    for state in states_of(match.log.commits):
        game = state.game
        if len(game.sheet) == len(wanted.sheet) if ends_deal else game == wanted:
            return state.version, ends_deal
    return len(match.log.commits), False


async def _share(client: Client, args: argparse.Namespace) -> ShareLink:
    request = pb.GetMatchRequest(match_id=args.match.strip(), with_log=args.at is not None)
    match = (await client.replay.GetMatch(request)).match
    place = (1, False) if args.at is None else place_in(match, args.at)
    if (args.seat or 0) >= (seats := len(match.summary.setup.seats)):
        raise TrickhallError(f"--seat must be from 0 to {seats - 1}")
    share = (await client.replay.ShareMatch(pb.ShareMatchRequest(match_id=request.match_id))).share
    print(REACHES[share.reach], file=sys.stderr)
    is_own = args.seat is None or share.reach == pb.REACH_OWN_SEAT
    if is_own and args.seat not in (None, share.seat):
        print(f"So it opens at seat {share.seat}, not {args.seat}.", file=sys.stderr)
    return ShareLink(share.code, share.seat if is_own else args.seat, *place)
