"""The actions of `trickhall profile` that sign this machine and other devices in and out."""

import argparse
import shlex
import sys

import segno

from trickhall.api.lobby.v1.account_pb2 import SignOutRequest
from trickhall.cli.login import saved_client, signed_in
from trickhall.cli.text import printable
from trickhall.client import Client, Credential, Refusal
from trickhall.errors import TrickhallError

from .actions import Actions
from .listing import SHORT_ID, day, minute, one_by_id
from .prompts import ask_password, confirm
from .proof import show_recovery_code, with_proof
from .ways_in import how_to_sign_in


def add_actions(actions: Actions) -> None:
    sign_in = actions.add("sign-in", _sign_in, "sign in with a name and password, or with a code")
    how = sign_in.add_mutually_exclusive_group(required=True)
    how.add_argument("name", nargs="?", type=printable)
    how.add_argument(
        "--code", nargs="*", help="a link, recovery or reset code (left out, it is asked for)"
    )
    sign_out = actions.add("sign-out", _sign_out, "sign out this machine, or other devices")
    which = sign_out.add_mutually_exclusive_group()
    which.add_argument("--device", type=printable, metavar="ID", help="one that `devices` lists")
    which.add_argument("--others", action="store_true", help="every device but this one")
    which.add_argument("--everywhere", action="store_true", help="every device")
    for risky in (sign_in, sign_out):
        risky.add_argument("--yes", action="store_true", help="do not ask before losing a guest")
    actions.add("devices", _list, "list the devices on which you are signed in")
    actions.add("link", _link, "show a code that signs another device in")


async def _sign_in(args: argparse.Namespace) -> None:
    async with saved_client(args) as client:
        await _guard_guest(client, args)
        previous, recovery_code = client.login, ""
        if args.code is None:
            account = await client.sign_in(args.name, ask_password("Password"), even_if_banned=True)
        else:
            code = Credential(code=printable(" ".join(args.code)) or ask_password("Code"))
            answer = await client.sign_in_with(code, even_if_banned=True)
            account, recovery_code = answer.account, answer.recovery_code
        print(f"Signed in as {printable(account.profile.name)}.")
        if account.banned:
            print("This account is banned. You can still export or delete it.")
        elif args.code is not None and (hint := how_to_sign_in(account)):
            print(hint)
        await show_recovery_code(client, recovery_code)
        if recovery_code:
            print("Your other devices are signed out. For the next ten minutes,")
            print("`trickhall profile password` sets a password without asking for the old one.")
        if previous:
            await client.accounts.SignOut(SignOutRequest(refresh_token=previous.refresh_token))


async def _sign_out(args: argparse.Namespace) -> None:
    async with saved_client(args) as client:
        if client.login is None and (args.device is not None or args.others or args.everywhere):
            raise TrickhallError("nobody is signed in")
        if args.others:
            await client.sign_out_others()
            print("Signed out your other devices.")
            return
        if args.device is not None:
            device = one_by_id(await client.list_devices(), args.device, "devices")
            if not device.current:
                await client.sign_out_device(device.id)
                print(f"Signed out {printable(device.name) or 'that device'}.")
                return
        await _guard_guest(client, args, everywhere=args.everywhere)
        if args.everywhere:
            await client.sign_out_others()
        await client.sign_out()
        print("Signed out everywhere." if args.everywhere else "Signed out.")


async def _list(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        devices = await client.list_devices()
    for device in devices:
        name = printable(device.name) or "Unnamed device"
        used = "this one" if device.current else f"last seen {minute(device.used_at)}"
        print(f"{device.id[:SHORT_ID]}  {name}, signed in {day(device.signed_in_at)}, {used}")


async def _link(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        link = await with_proof(client, client.new_link_code)
    code, url = printable(link.code), printable(link.url)
    if url and sys.stdout.isatty():
        segno.make_qr(url).terminal(compact=True, border=2)
    print(f"Your link code is {code}")
    print(f"It signs one device in to your account, within {link.lifetime.seconds // 60} minutes.")
    if url:
        print(f"  In a browser:  {url}")
    server = f" --address {shlex.quote(args.address)}" if args.address else ""
    print(f"  In a terminal: trickhall profile sign-in --code {code}{server}")


async def _guard_guest(
    client: Client, args: argparse.Namespace, *, everywhere: bool = False
) -> None:
    """A guest who is signed out has no way back."""
    if client.login is None or args.yes:
        return
    try:
        account = await client.get_account()
    except Refusal as refusal:
        if refusal.reason == "SESSION_ENDED":
            return
        raise
    if not account.ways_in:
        is_last = everywhere or len(await client.list_devices()) == 1
        fate = "will be lost for good" if is_last else "will be left on your other devices only"
        confirm(f"{printable(account.profile.name)} has no password, and {fate}")
