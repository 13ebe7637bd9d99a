"""What the game asks of a terminal, whether that is a full screen or a pair of pipes."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rich.console import RenderableType
from rich.text import Text

from trickhall.cli.text import printable

T = TypeVar("T")

Page: TypeAlias = Callable[[int, int | None], RenderableType]
"""Draws itself for a width and a height. The height is None where there is no limit."""


class Quit(Exception):
    """The player is done: they said so, pressed Ctrl-C, or their input ended."""


class Frame(NamedTuple):
    """One picture of a full screen, from top to bottom. The log comes after `above`."""

    title: Text
    above: RenderableType = ""
    below: RenderableType = ""
    keys: str = ""
    choices: Sequence[str] = ()
    """The lines that the arrow keys go through."""


class Terminal(ABC):
    has_screen = False
    """Frames are drawn. Otherwise all that the player needs must be said."""
    is_scripted = False
    """Input comes from a program or a file, which may be ahead of the game."""

    def __init__(self) -> None:
        self.draw: Callable[[int, str], Frame] = lambda width, typed: Frame(Text("trickhall"))
        """Gives the current frame, for a width and the line being typed."""
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._put_back: list[str] = []

    async def read(self) -> str:
        line = self._put_back.pop() if self._put_back else await self._next_line()
        if line is None:
            raise Quit
        return line

    def put_back(self, line: str) -> None:
        self._put_back.append(line)

    async def _next_line(self) -> str | None:
        return await self._lines.get()

    @abstractmethod
    async def run(self, game: Coroutine[Any, Any, None]) -> None:
        """Holds the terminal while the game runs. Ctrl-C cancels the game and raises `Quit`."""

    @abstractmethod
    def say(self, line: Text | str, style: str = "") -> None:
        """Adds a line to the log. It is never markup, and cannot steer the terminal."""

    @abstractmethod
    def show(self, page: Page, seconds: float | None = None) -> None:
        """Covers the table with a page until a key is pressed, or the seconds have passed."""

    @abstractmethod
    def refresh(self) -> None:
        """Says that the frame has changed."""


async def first_of(*jobs: Coroutine[Any, Any, T]) -> T:
    """The outcome of whichever job ends first. The others are cancelled."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task in done).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def log_line(line: Text | str, style: str) -> Text:
    text = Text.assemble(line, style=style)
    text.plain = printable(text.plain)
    return text
