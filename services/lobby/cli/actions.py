"""A command's actions, as in `trickhall profile sign-in`."""

import argparse
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from trickhall.cli.login import add_login_arguments

Action: TypeAlias = Callable[[argparse.Namespace], Awaitable[None]]


class Actions:
    """The chosen function becomes `args.action`. `--as` and `--address` fit on either side."""

    def __init__(self, parser: argparse.ArgumentParser, default: Action) -> None:
        add_login_arguments(parser)
        parser.set_defaults(action=default)
        self._parsers = parser.add_subparsers(metavar="ACTION")

    def add(self, name: str, action: Action, summary: str) -> argparse.ArgumentParser:
        parser = self._parsers.add_parser(name, help=summary, description=summary)
        parser.set_defaults(action=action)
        for flag, dest in (("--as", "player"), ("--address", "address")):
            parser.add_argument(flag, dest=dest, default=argparse.SUPPRESS, help=argparse.SUPPRESS)
        return parser
