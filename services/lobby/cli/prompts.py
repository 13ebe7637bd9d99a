"""Questions for the person at the terminal. A script answers on standard input."""

import getpass
import sys

from trickhall.errors import TrickhallError


def ask_password(prompt: str) -> str:
    try:
        if sys.stdin.isatty():
            return getpass.getpass(f"{prompt}: ")
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except (EOFError, UnicodeError):
        raise TrickhallError("could not read a password") from None


def ask_new_password() -> str:
    password = ask_password("New password")
    if sys.stdin.isatty() and ask_password("The same again") != password:
        raise TrickhallError("the two passwords differ")
    return password


def confirm(consequence: str) -> None:
    if not sys.stdin.isatty():
        raise TrickhallError(f"{consequence}; add --yes to go ahead")
    print(f"{consequence[0].upper()}{consequence[1:]}. Go ahead? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise TrickhallError("nothing was changed")
