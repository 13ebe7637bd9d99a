"""`trickhall admin rotate-keys`."""

import argparse
import os
import sys
from pathlib import Path

from trickhall.api.lobby.v1.admin_pb2 import RotateKeysRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.server import staff_connection
from trickhall.errors import TrickhallError
from trickhall.runtime.secrets import rotate_player_key, rotate_root_key
from trickhall.wire.refusal import Refusal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With neither --address nor --secrets, it asks the server at TRICKHALL_ADDRESS if "
        "TRICKHALL_TOKEN is set too. Failing that, it changes the folder TRICKHALL_SECRETS; or "
        "asks the server that `trickhall up` runs here; or changes that server's folder."
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--address", metavar="HOST:PORT", help="have this server's lobby make a new key"
    )
    where.add_argument(
        "--secrets", type=Path, metavar="FOLDER", help="replace the key in this secrets folder"
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--root",
        action="store_true",
        help="replace the folder's root key instead, which ends every operator's and analyst's "
        "token",
    )
    kind.add_argument(
        "--revoke",
        action="store_true",
        help="after a leak: stop honouring the old keys now, so that clients refresh their tokens",
    )


async def run(args: argparse.Namespace) -> None:
    if args.root and args.address:
        raise TrickhallError("no server holds the root key: give --secrets in place of --address")
    local, named_folder = DataFolder.default(), args.secrets or os.environ.get("TRICKHALL_SECRETS")
    if not (args.address or args.root or args.secrets) and os.environ.get("TRICKHALL_TOKEN"):
        args.address = os.environ.get("TRICKHALL_ADDRESS")

    if args.address:
        await _rotate_at_server(args)
    elif args.root or named_folder or not local.address():
        _rotate_in_folder(args, Path(named_folder or local.secrets))
    else:
        try:
            await _rotate_at_server(args)
        except Refusal as refusal:
            if refusal.reason:
                raise
            print(f"trickhall: {refusal}, so this changes {local.secrets}", file=sys.stderr)
            _rotate_in_folder(args, local.secrets)


async def _rotate_at_server(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        request = RotateKeysRequest(revoke=args.revoke)
        _report(args, (await LobbyAdminServiceStub(connection.channel).RotateKeys(request)).key_id)


def _rotate_in_folder(args: argparse.Namespace, folder: Path) -> None:
    try:
        if args.root:
            key_id = rotate_root_key(folder)
        else:
            key_id = rotate_player_key(folder, revoke=args.revoke)
    except (OSError, ValueError) as error:
        raise TrickhallError(f"cannot rotate the keys in {folder}: {error}") from None
    _report(args, key_id)
    if (folder / "passwords").exists():
        print("a cluster learns of it when you apply `trickhall admin secrets` again")


def _report(args: argparse.Namespace, key_id: str) -> None:
    whose = "operators' and services'" if args.root else "players'"
    fate = "are refused" if args.revoke or args.root else "work until they expire"
    print(f"{whose} tokens are now signed by key {key_id[:12]}; earlier ones {fate}")
