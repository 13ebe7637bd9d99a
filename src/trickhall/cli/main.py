"""Finds the subcommand that was asked for, imports only that one, and runs it."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Coroutine, Sequence
from importlib import import_module, metadata
from itertools import takewhile

from trickhall.cli.commands import Command
from trickhall.errors import TrickhallError

INTERRUPTED = 130
# Python's 700 is fewer than the messages in flight under load hold, so it spent a tenth of the
# CPU searching objects that were about to be freed anyway.
YOUNG_OBJECTS = 20_000


def main(argv: Sequence[str] | None = None) -> int:
    words = _with_hyphens(sys.argv[1:] if argv is None else argv)
    prepare_for_grpc()
    # The survivors are searched once more straight away: ten lots of them made a pause of 150 ms.
    gc.set_threshold(YOUNG_OBJECTS, 0)
    args = _parser(words).parse_args(words)
    # What was imported stays to the end, so no collection need search it, not even the last.
    gc.freeze()
    try:
        status = args.run(args)
        if isinstance(status, Coroutine):
            import uvloop

            status = uvloop.run(status)
        sys.stdout.flush()
    except TrickhallError as error:
        print(f"trickhall: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has gone; Python must not flush to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        if error.filename is None:
            raise
        print(f"trickhall: cannot use {error.filename}: {error.strerror}", file=sys.stderr)
        return 1
    return int(status or 0)


def prepare_for_grpc() -> None:
    """Sets what gRPC reads from the environment when it is imported."""
    # Its core otherwise writes notices of its own over the terminal.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # We fork only to run other programs, and its fork handlers can abort the child first.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")


def _with_hyphens(words: Sequence[str]) -> list[str]:
    """Records and settings have underscores, and people copy those names into flags."""
    flags = list(takewhile("--".__ne__, words))
    hyphenated = [re.sub(r"^--[\w-]+", lambda name: name[0].replace("_", "-"), w) for w in flags]
    return [*hyphenated, *words[len(flags) :]]


def _installed_commands() -> list[Command]:
    entries = metadata.entry_points(group="trickhall.commands")
    commands = [command for entry in entries for command in entry.load()]
    return sorted(commands, key=lambda command: command.name.count(" "))


def _parser(words: list[str]) -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="trickhall", description="Trick Call and Deberc: the server, a client and tools."
    )
    root.add_argument("--version", action="version", version=metadata.version("trickhall"))
    groups = {"": root.add_subparsers(metavar="COMMAND", required=True)}
    for command in _installed_commands():
        group, _, name = command.name.rpartition(" ")
        parser = groups[group].add_parser(name, help=command.summary, description=command.summary)
        path = command.name.split()
        if command.module is None:
            groups[command.name] = parser.add_subparsers(metavar="COMMAND", required=True)
        elif words[: len(path)] == path:
            module = import_module(command.module)
            module.add_arguments(parser)
            parser.set_defaults(run=module.run)
    return root
