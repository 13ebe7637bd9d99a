"""Runs a command in the caller's own process, which saves starting one."""

import inspect
import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

from trickhall.cli.main import _parser
from trickhall.errors import TrickhallError


async def command_here(system, *words, stdin="", **settings):
    """Like `System.command`, but one at a time, and not for a command with a loop of its own."""
    words = [str(word) for word in words]
    with (
        mock.patch.dict(os.environ, system.environment(settings), clear=True),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), newline="")),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
    ):
        args = _parser(words).parse_args(words)
        try:
            status = args.run(args)
            status = await status if inspect.isawaitable(status) else status
        except TrickhallError as error:
            print(f"trickhall: {error}", file=sys.stderr)
            status = 1
    return CompletedProcess(words, status or 0, output.getvalue(), errors.getvalue())
