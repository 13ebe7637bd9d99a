"""`trickhall profile`."""

import argparse
import json
import os
from pathlib import Path

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1.profile_pb2 import Profile
from trickhall.cli.login import saved_client, signed_in
from trickhall.cli.players import find_player
from trickhall.cli.text import printable
from trickhall.client import Client, Refusal
from trickhall.errors import TrickhallError
from trickhall.files import write_private

from ..avatars import AVATAR_COUNT
from .actions import Actions
from .career import career_lines
from .export import gather
from .prompts import ask_new_password, ask_password, confirm


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = Actions(parser, _show)
    parser.set_defaults(name=None, all=False)
    show = actions.add("show", _show, "show a profile, with its level, ratings and achievements")
    show.add_argument("name", nargs="?", type=printable, help="whose (default: yours)")
    show.add_argument("--all", action="store_true", help="list unearned achievements too")
    change = actions.add("set", _set, "change your name or avatar")
    change.add_argument("--name", type=printable)
    change.add_argument("--avatar", type=_avatar, metavar=f"1-{AVATAR_COUNT}")
    actions.add("password", _password, "add or change a password, to sign in anywhere")
    sign_in = actions.add("sign-in", _sign_in, "sign in with a name and password")
    sign_in.add_argument("name", type=printable)
    sign_out = actions.add("sign-out", _sign_out, "sign out on this machine")
    export = actions.add("export", _export, "write all your data as JSON")
    export.add_argument("file", nargs="?", type=Path, help="a new file (default: standard output)")
    delete = actions.add("delete", _delete, "delete your account for good")
    for risky in (sign_in, sign_out, delete):
        risky.add_argument("--yes", action="store_true", help="do not ask before losing an account")


async def run(args: argparse.Namespace) -> None:
    await args.action(args)


async def _show(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        if args.name:
            profile = await find_player(client.connection, args.name)
            print(_heading(profile))
        else:
            account = await _account(client)
            profile = account.profile
            print(_heading(profile))
            if account.banned:
                print("This account is banned.")
            elif _is_guest(account):
                print("A guest on this machine only; `trickhall profile password` keeps it safe.")
        print(*await career_lines(client, profile.player_id, args.all), sep="\n")


async def _set(args: argparse.Namespace) -> None:
    if args.name is None and args.avatar is None:
        raise TrickhallError("give --name, --avatar or both")
    async with signed_in(args) as client:
        request = pb.UpdateProfileRequest(name=args.name, avatar=args.avatar)
        print(_heading((await client.accounts.UpdateProfile(request)).account.profile))


async def _password(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        account = await _account(client)
        current = ask_password("Present password") if account.has_password else ""
        await client.set_password(ask_new_password(), current)
        print(f"You can now sign in anywhere as {printable(account.profile.name)}.")


async def _sign_in(args: argparse.Namespace) -> None:
    async with saved_client(args) as client:
        await _guard_guest(client, args)
        previous = client.login
        account = await client.sign_in(args.name, ask_password("Password"), even_if_banned=True)
        if previous:
            await client.accounts.SignOut(pb.SignOutRequest(refresh_token=previous.refresh_token))
        print(f"Signed in as {printable(account.profile.name)}.")
        if account.banned:
            print("This account is banned. You can still export or delete it.")


async def _sign_out(args: argparse.Namespace) -> None:
    async with saved_client(args) as client:
        await _guard_guest(client, args)
        await client.sign_out()
        print("Signed out.")


async def _export(args: argparse.Namespace) -> None:
    if args.file and os.path.lexists(args.file):
        raise TrickhallError(f"{args.file} exists; choose another name")
    async with signed_in(args) as client:
        text = json.dumps(await gather(client), indent=2, ensure_ascii=False)
    if args.file is None:
        print(text)
        return
    try:
        write_private(args.file, text + "\n")
    except OSError as error:
        raise TrickhallError(f"cannot write {args.file}: {error.strerror}") from None


async def _delete(args: argparse.Namespace) -> None:
    async with saved_client(args) as client:
        if client.login is None:
            raise TrickhallError("nobody is signed in")
        account = await _account(client)
        name = printable(account.profile.name)
        if not args.yes:
            confirm(f"this deletes {name} for good, with their ratings, friends and history")
        await client.delete_account(ask_password("Password") if account.has_password else "")
        print(f"Deleted {name}.")


async def _guard_guest(client: Client, args: argparse.Namespace) -> None:
    """A guest who is signed out has no way back."""
    if client.login is None or args.yes:
        return
    try:
        account = await _account(client)
    except Refusal as refusal:
        if refusal.reason in ("SESSION_ENDED", "BANNED"):
            return
        raise
    if _is_guest(account):
        confirm(f"{printable(account.profile.name)} has no password, and will be lost for good")


async def _account(client: Client) -> pb.Account:
    return (await client.accounts.GetAccount(pb.GetAccountRequest())).account


def _is_guest(account: pb.Account) -> bool:
    return not (account.has_password or account.has_game_center)


def _heading(profile: Profile) -> str:
    return f"{printable(profile.name)}  (avatar {profile.avatar}, id {profile.player_id})"


def _avatar(text: str) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= AVATAR_COUNT):
        raise argparse.ArgumentTypeError(f"an avatar is a number from 1 to {AVATAR_COUNT}")
    return int(text)
