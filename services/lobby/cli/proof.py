"""What the commands about an account share: proving who you are, and showing a recovery code."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from trickhall.cli.text import printable
from trickhall.client import Client, Credential, Refusal
from trickhall.errors import TrickhallError

from .prompts import ask_password

T = TypeVar("T")


async def with_proof(client: Client, change: Callable[[], Awaitable[T]]) -> T:
    """Makes a change, asking for a password or a code if the server wants a recent proof."""
    try:
        return await change()
    except Refusal as refusal:
        if refusal.reason != "PROOF_NEEDED":
            raise
    has_password = (await client.get_account()).has_password
    if has_password and (password := ask_password("Password (or Enter, to use a code)")):
        await client.prove(password)
    elif code := ask_password("Your recovery code, or a link code from another device").strip():
        await show_recovery_code(client, await client.prove(Credential(code=code)))
    else:
        raise TrickhallError(
            "this needs your password, your recovery code, or a link code from another device"
        )
    return await change()


async def show_recovery_code(client: Client, code: str) -> None:
    if code:
        print(f"Your new recovery code is {printable(code)}")
        print(
            "Keep it somewhere safe. It lets you back in once, and is not shown again.", flush=True
        )
        await client.confirm_recovery_code(code)
