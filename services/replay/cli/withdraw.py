"""`trickhall replay withdraw`."""

import argparse

from trickhall.cli.login import add_login_arguments, signed_in
from trickhall.cli.options import as_id
from trickhall.client import ShareLink
from trickhall.errors import TrickhallError

from .share import shares_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK_OR_ID", help="the link, or the id of its match")
    add_login_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    # A bare code reads as an id too.
    named = as_id(args.link) or as_id(ShareLink.parse(args.link).code)
    async with signed_in(args) as client:
        shares = await shares_of(client)
        share = next((each for each in shares if named in (each.match_id, as_id(each.code))), None)
        if share is None:
            raise TrickhallError("you have no such link: `trickhall replay share` lists yours")
        await client.withdraw_share(ShareLink(share.code))
    print(f"Your link to the match {share.match_id} no longer works, at any seat or move.")
