"""`trickhall admin token`."""

import argparse
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

from trickhall.cli.local.folder import DataFolder
from trickhall.cli.times import parse_span
from trickhall.errors import TrickhallError
from trickhall.runtime.secrets import ROOT_KEY
from trickhall.runtime.tokens import LONGEST_HOLDER, LONGEST_STAFF_TOKEN, Role, Signer, unverified


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--role",
        required=True,
        type=str.lower,
        choices=[Role.ANALYST.value, Role.MODERATOR.value, Role.OPERATOR.value],
        help="an analyst reads ended matches, a moderator uses the console, and neither does more",
    )
    parser.add_argument("--name", help="who it is for (default: the role)")
    parser.add_argument(
        "--lifetime", default="30d", metavar="SPAN", help="such as 12h or 90d (default: 30d)"
    )
    parser.add_argument(
        "--secrets",
        type=Path,
        metavar="FOLDER",
        default=os.environ.get("TRICKHALL_SECRETS") or DataFolder.default().secrets,
        help=f"where {ROOT_KEY} is (default: TRICKHALL_SECRETS, or that of `trickhall up`)",
    )


def run(args: argparse.Namespace) -> None:
    lifetime = parse_span(args.lifetime)
    if not lifetime or lifetime.total_seconds() > LONGEST_STAFF_TOKEN:
        raise TrickhallError("--lifetime takes a span of up to 366 days, such as 12h or 90d")
    if len(args.name or "") > LONGEST_HOLDER:
        raise TrickhallError(f"--name has at most {LONGEST_HOLDER} characters")
    key_file = args.secrets.expanduser() / ROOT_KEY
    try:
        signer = Signer.from_file(key_file)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a signing key"
        raise TrickhallError(f"cannot read {key_file}: {cause}; see --secrets") from None
    token = signer.sign(Role(args.role), args.name or args.role, lifetime.total_seconds())
    print(token)
    expiry = f"{datetime.now(UTC) + lifetime:%Y-%m-%d %H:%M} UTC"
    print(f"Good until {expiry}. Its holder sets it as TRICKHALL_TOKEN.", file=sys.stderr)
    ending = f"trickhall admin revoke-token {unverified(token).token_id}"
    print(f"To end it sooner: {ending}", file=sys.stderr)
