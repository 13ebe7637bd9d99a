"""Gives commands a signed-in client, from the login saved for that server in the data folder."""

import argparse
import asyncio
import fcntl
import os
import sys
import unicodedata
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import quote

from google.protobuf import json_format

from trickhall.cli.local.folder import DataFolder
from trickhall.cli.server import (
    add_address_argument,
    server_address,
    service_routes,
    staff_connection,
    staff_token,
)
from trickhall.client import Client, Login, LoginStore, Refusal
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError
from trickhall.files import make_private_folder, write_private

DEVICE_NAME = f"Terminal on {'macOS' if sys.platform == 'darwin' else os.uname().sysname}"
LOCK_POLL = 0.02
LONGEST_LOCAL_NAME = 24


def add_login_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds `--address` and `--as`."""
    add_address_argument(parser)
    parser.add_argument(
        "--as",
        dest="player",
        metavar="NAME",
        default=os.environ.get("TRICKHALL_PLAYER", ""),
        help="which of this machine's players to be (default: TRICKHALL_PLAYER, or the usual one)",
    )


class LoginFile(LoginStore):
    """A login that several commands may use at once: they take turns to refresh it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    @classmethod
    def chosen_by(cls, args: argparse.Namespace) -> "LoginFile":
        data, address = DataFolder.default(), server_address(args)
        # The local server's accounts are in this same folder, whatever port it has today.
        is_local = address.replace("localhost:", "127.0.0.1:") == data.address()
        server = "local" if is_local else quote(address.lower(), safe="")
        player = unicodedata.normalize("NFC", " ".join(args.player.split())).casefold()
        if len(player) > LONGEST_LOCAL_NAME:
            raise TrickhallError(f"--as takes a name of up to {LONGEST_LOCAL_NAME} characters")
        folder = data.path / "logins"
        try:
            data.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            make_private_folder(folder)
        except OSError as error:
            raise TrickhallError(f"cannot keep logins in {folder}: {error.strerror}") from None
        return cls(folder / f"{player.replace('/', '%2F')}@{server}.json")

    def load(self) -> Login | None:
        try:
            return json_format.Parse(self.path.read_bytes(), Login())
        except FileNotFoundError:
            return None
        except (OSError, UnicodeError, json_format.ParseError):
            raise TrickhallError(f"cannot read the saved login {self.path}") from None

    def save(self, login: Login | None) -> None:
        if login is None:
            self.path.unlink(missing_ok=True)
        else:
            write_private(self.path, json_format.MessageToJson(login))

    @asynccontextmanager
    async def locked(self) -> AsyncIterator[None]:
        with self.path.with_suffix(".lock").open("a") as lock:
            while True:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    await asyncio.sleep(LOCK_POLL)
            yield


def saved_client(args: argparse.Namespace) -> Client:
    """A client with the saved login if there is one, and otherwise signed out."""
    address, login_file = server_address(args), LoginFile.chosen_by(args)
    return Client(address, login_file, routes=service_routes(), device_name=DEVICE_NAME)


@asynccontextmanager
async def signed_in(args: argparse.Namespace) -> AsyncIterator[Client]:
    """The player that `add_login_arguments` chose, who is a new guest the first time."""
    login_file = LoginFile.chosen_by(args)
    if login_file.load() is None:
        await _make_guest(args, login_file)
    async with saved_client(args) as client:
        try:
            await client.get_account()
        except Refusal as refusal:
            if refusal.reason != "SESSION_ENDED":
                raise
            # A new guest would silently take the place of an account that may still exist.
            raise TrickhallError(
                "the saved login has ended: use `trickhall profile sign-in` with a name or --code, "
                "or `trickhall profile sign-out` to start again as a guest"
            ) from None
        yield client


async def _make_guest(args: argparse.Namespace, login_file: LoginFile) -> None:
    async with login_file.locked(), saved_client(args) as client:
        if client.login is not None:
            return  # Another command got here first.
        try:
            await client.sign_in_as_guest(args.player)
        except Refusal as refusal:
            if refusal.reason not in ("NAME_TAKEN", "NAME_INVALID"):
                raise
            account = await client.sign_in_as_guest()
            print(f"trickhall: {refusal}, so you are {account.profile.name}", file=sys.stderr)


def reads_as_staff(args: argparse.Namespace) -> bool:
    return not (args.player or getattr(args, "mine", False)) and staff_token(args) is not None


@asynccontextmanager
async def connected(args: argparse.Namespace) -> AsyncIterator[Connection]:
    """As an analyst or operator if there is such a token and no player was asked for."""
    staff = reads_as_staff(args)
    async with staff_connection(args) if staff else saved_client(args).connection as connection:
        yield connection
