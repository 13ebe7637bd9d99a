"""`trickhall admin rotate-keys`."""

import argparse
import os
from pathlib import Path

from trickhall.cli.local.folder import DataFolder
from trickhall.errors import TrickhallError
from trickhall.runtime.secrets import rotate_player_key, rotate_root_key


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--secrets",
        type=Path,
        metavar="FOLDER",
        default=os.environ.get("TRICKHALL_SECRETS") or DataFolder.default().secrets,
        help="the secrets folder (default: TRICKHALL_SECRETS, or the local server's)",
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--root",
        action="store_true",
        help="replace the root key instead, which ends every operator's and analyst's token",
    )
    kind.add_argument(
        "--revoke",
        action="store_true",
        help="after a leak: stop honouring the old keys now, so that clients refresh their tokens",
    )


def run(args: argparse.Namespace) -> None:
    try:
        if args.root:
            key_id = rotate_root_key(args.secrets)
        else:
            key_id = rotate_player_key(args.secrets, revoke=args.revoke)
    except (OSError, ValueError) as error:
        raise TrickhallError(f"cannot rotate the keys in {args.secrets}: {error}") from None
    whose = "operators' and services'" if args.root else "players'"
    fate = "are refused" if args.revoke or args.root else "work until they expire"
    print(f"{whose} tokens are now signed by key {key_id}; earlier ones {fate}")
    if (args.secrets / "passwords").exists():
        print("a cluster learns of it when you apply `trickhall admin secrets` again")
