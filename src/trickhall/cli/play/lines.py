"""The game line by line, for pipes, scripts and screen readers."""

import asyncio
import signal
import sys
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.text import Text

from .terminal import Page, Quit, Terminal, first_of, log_line

LONGEST_LINE = 4096


class LineTerminal(Terminal):
    def __init__(self) -> None:
        super().__init__()
        self.is_scripted = not sys.stdin.isatty()
        self._console = Console(highlight=False)
        self._room = threading.Semaphore()

    async def run(self, game: Coroutine[Any, Any, None]) -> None:
        loop, interrupted = asyncio.get_running_loop(), asyncio.Event()

        async def quit_on_interrupt() -> None:
            await interrupted.wait()
            raise Quit

        # A thread, because an event loop cannot wait on a plain file.
        threading.Thread(target=self._read_input, args=(loop,), daemon=True).start()
        loop.add_signal_handler(signal.SIGINT, interrupted.set)
        try:
            await first_of(game, quit_on_interrupt())
        finally:
            loop.remove_signal_handler(signal.SIGINT)

    def say(self, line: Text | str, style: str = "") -> None:
        self._console.print(log_line(line, style), soft_wrap=True)

    def show(self, page: Page, seconds: float | None = None) -> None:
        self._console.print(page(self._console.width, None))

    def refresh(self) -> None:
        """There is no frame to draw."""

    async def _next_line(self) -> str | None:
        line = await super()._next_line()
        self._room.release()
        return line

    def _read_input(self, loop: asyncio.AbstractEventLoop) -> None:
        """Stays one line ahead of the game, however much input there is."""
        # Unbuffered, as a thread that holds the lock of `sys.stdin` aborts Python's exit.
        with open(sys.stdin.fileno(), "rb", 0, closefd=False) as source, suppress(RuntimeError):
            with suppress(OSError):
                while self._room.acquire() and (line := source.readline(LONGEST_LINE)):
                    text = line.decode("utf-8-sig", "replace").strip()
                    loop.call_soon_threadsafe(self._lines.put_nowait, text)
            loop.call_soon_threadsafe(self._lines.put_nowait, None)
