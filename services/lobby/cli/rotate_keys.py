"""`trickhall admin rotate-keys`."""

import argparse
import os
from pathlib import Path

from trickhall.cli.local.folder import DataFolder
from trickhall.errors import TrickhallError
from trickhall.runtime.secrets import rotate_player_key


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--secrets",
        type=Path,
        metavar="FOLDER",
        default=os.environ.get("TRICKHALL_SECRETS") or DataFolder.default().secrets,
        help="the secrets folder (default: TRICKHALL_SECRETS, or the local server's)",
    )
    parser.add_argument(
        "--revoke",
        action="store_true",
        help="after a leak: stop honouring the old keys now, so that clients refresh their tokens",
    )


def run(args: argparse.Namespace) -> None:
    try:
        key_id = rotate_player_key(args.secrets, revoke=args.revoke)
    except (OSError, ValueError) as error:
        raise TrickhallError(f"cannot rotate the keys in {args.secrets}: {error}") from None
    fate = "are refused" if args.revoke else "work until they expire"
    print(f"players' tokens are now signed by key {key_id}; earlier ones {fate}")
