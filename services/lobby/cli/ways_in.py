"""The actions of `trickhall profile` that show and change the ways in."""

import argparse
from functools import partial

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1.ways_in_pb2 import SetSignInNameRequest
from trickhall.cli.login import signed_in
from trickhall.cli.text import printable

from .actions import Actions
from .listing import SHORT_ID, day, one_by_id
from .prompts import ask_new_password, ask_password
from .proof import show_recovery_code, with_proof

GUEST = "A guest, with no way in but this login; `trickhall profile password` keeps it safe."
NO_CODE = "You have saved no recovery code; `trickhall profile recovery-code` makes one."


def add_actions(actions: Actions) -> None:
    password = actions.add("password", _password, "add or change a password, to sign in anywhere")
    password.add_argument("--name", type=printable, default="", help="the name to sign in with")
    rename = actions.add("sign-in-name", _rename, "change the name that goes with your password")
    rename.add_argument("name", type=printable)
    actions.add("recovery-code", _recovery_code, "make a new recovery code, ending the old one")
    actions.add("ways-in", _list, "list your password, passkeys and providers")
    remove = actions.add("remove-way-in", _remove, "remove a password, a passkey or a provider")
    remove.add_argument("id", type=printable, help="as `ways-in` lists it")


def how_to_sign_in(account: pb.Account) -> str:
    if account.has_password:
        return f"You sign in as {printable(account.sign_in_name)}."
    return "" if account.ways_in else GUEST


async def _password(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        has_password = (await client.get_account()).has_password
        current = ask_password("Present password (or Enter, if forgotten)") if has_password else ""
        change = partial(client.set_password, ask_new_password(), current, sign_in_name=args.name)
        answer = await with_proof(client, change)
        print(f"You can now sign in anywhere as {printable(answer.account.sign_in_name)}.")
        if has_password:
            print("Your other devices are signed out.")
        await show_recovery_code(client, answer.recovery_code)


async def _rename(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        request = SetSignInNameRequest(name=args.name)
        answer = await with_proof(client, lambda: client.ways_in.SetSignInName(request))
    print(how_to_sign_in(answer.account))


async def _recovery_code(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        await show_recovery_code(client, await with_proof(client, client.new_recovery_code))


async def _list(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        account = await client.get_account()
    for way_in in account.ways_in:
        print(f"{way_in.id[:SHORT_ID]}  {_described(way_in)}")
    if not account.ways_in:
        print(GUEST)
    elif account.has_recovery_code:
        print("You have a recovery code.")
    else:
        print(NO_CODE)


async def _remove(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        way_in = one_by_id((await client.get_account()).ways_in, args.id, "ways-in")
        await with_proof(client, partial(client.remove_way_in, way_in.id))
    print(f"Removed: {_described(way_in)}")


def _described(way_in: pb.WayIn) -> str:
    name = printable(way_in.name)
    if way_in.kind == pb.WAY_IN_KIND_PASSWORD:
        return f"Password, with the name {name}"
    if way_in.kind == pb.WAY_IN_KIND_PASSKEY:
        name = f"Passkey from {name}" if name else "Passkey"
    return f"{name}, added {day(way_in.added_at)}" if way_in.HasField("added_at") else name
