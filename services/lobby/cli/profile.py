"""`trickhall profile`."""

import argparse
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1.profile_pb2 import Profile
from trickhall.api.lobby.v1.tournament_pb2 import ListTrophiesRequest
from trickhall.cli.login import saved_client, signed_in
from trickhall.cli.players import find_player
from trickhall.cli.rulings import tell
from trickhall.cli.text import printable
from trickhall.cli.tournament_words import trophy_line
from trickhall.client import Refusal
from trickhall.errors import TrickhallError
from trickhall.files import write_private

from ..players.avatars import AVATAR_COUNT
from . import devices, ways_in
from .actions import Actions
from .career import career_lines
from .prompts import ask_password, confirm
from .proof import with_proof


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = Actions(parser, _show)
    parser.set_defaults(name=None, all=False)
    show = actions.add("show", _show, "show a profile, with its level, ratings and achievements")
    show.add_argument("name", nargs="?", type=printable, help="whose (default: yours)")
    show.add_argument("--all", action="store_true", help="list unearned achievements too")
    change = actions.add("set", _set, "change your name or avatar")
    change.add_argument("--name", type=printable)
    change.add_argument("--avatar", type=_avatar, metavar=f"1-{AVATAR_COUNT}")
    ways_in.add_actions(actions)
    devices.add_actions(actions)
    actions.add("rulings", _rulings, "list what the moderators have told you")
    export = actions.add("export", _export, "write all your data as JSON")
    export.add_argument("file", nargs="?", type=Path, help="a new file (default: standard output)")
    delete = actions.add("delete", _delete, "delete your account for good")
    delete.add_argument("--yes", action="store_true", help="do not ask first")


async def run(args: argparse.Namespace) -> None:
    await args.action(args)


async def _show(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        if args.name:
            profile = await find_player(client.connection, args.name)
            print(_heading(profile))
        else:
            account = await client.get_account()
            profile = account.profile
            print(_heading(profile))
            if account.banned:
                print("This account is banned.")
            elif hint := ways_in.how_to_sign_in(account):
                print(hint)
            if account.ways_in and not account.has_recovery_code:
                print(ways_in.NO_CODE)
            await tell(client, [each for each in await client.rulings() if not each.seen], print)
        print(*await career_lines(client, profile.player_id, args.all), sep="\n")
        # A banned player may see their profile, but not ask this.
        with suppress(Refusal):
            request = ListTrophiesRequest(player_id=profile.player_id)
            if trophies := (await client.tournaments.ListTrophies(request)).trophies:
                print("\nTrophies", *(f"  {trophy_line(each)}" for each in trophies), sep="\n")


async def _rulings(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        rulings = await client.rulings()
        await tell(client, rulings, print)
    if not rulings:
        print("The moderators have told you nothing.", file=sys.stderr)


async def _set(args: argparse.Namespace) -> None:
    if args.name is None and args.avatar is None:
        raise TrickhallError("give --name, --avatar or both")
    async with signed_in(args) as client:
        request = pb.UpdateProfileRequest(name=args.name, avatar=args.avatar)
        account = (await client.accounts.UpdateProfile(request)).account
    print(_heading(account.profile))
    if args.name is not None and account.has_password:
        print(ways_in.how_to_sign_in(account))


async def _export(args: argparse.Namespace) -> None:
    if args.file and os.path.lexists(args.file):
        raise TrickhallError(f"{args.file} exists; choose another name")
    async with signed_in(args) as client:
        text = await client.export_data()
    if args.file is None:
        print(text, end="")
        return
    try:
        write_private(args.file, text)
    except OSError as error:
        raise TrickhallError(f"cannot write {args.file}: {error.strerror}") from None


async def _delete(args: argparse.Namespace) -> None:
    async with saved_client(args) as client:
        if client.login is None:
            raise TrickhallError("nobody is signed in")
        account = await client.get_account()
        name = printable(account.profile.name)
        if not args.yes:
            confirm(
                f"this ends any unfinished matches, and deletes {name} for good, "
                "with their ratings, friends and history"
            )
        password = ask_password("Password") if account.has_password else ""
        await with_proof(client, partial(client.delete_account, password))
        print(f"Deleted {name}.")


def _heading(profile: Profile) -> str:
    return f"{printable(profile.name)}  (avatar {profile.avatar}, id {profile.player_id})"


def _avatar(text: str) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= AVATAR_COUNT):
        raise argparse.ArgumentTypeError(f"an avatar is a number from 1 to {AVATAR_COUNT}")
    return int(text)
