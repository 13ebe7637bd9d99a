"""The words that a player may type besides moves."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from trickhall.errors import TrickhallError

from .terminal import Quit, Terminal


class TypedCommand(NamedTuple):
    """`usage` starts with the command's word. `run` is given the rest of the line."""

    usage: str
    summary: str
    run: Callable[[str], Awaitable[None]]


class TypedCommands:
    """The commands of one stage of the game. `help` and `quit` are always among them."""

    def __init__(self, terminal: Terminal, quitting: str, introduction: str = "") -> None:
        self._terminal = terminal
        self._introduction = introduction
        self._commands: dict[str, TypedCommand] = {}
        self.add("help", "show this", self._help, "?")
        self.add("quit", quitting, self._quit, "q", "exit")

    def add(
        self, usage: str, summary: str, run: Callable[[str], Awaitable[None]], *aliases: str
    ) -> None:
        for word in (usage.split()[0], *aliases):
            self._commands[word] = TypedCommand(usage, summary, run)

    async def obey(self, line: str) -> bool:
        """Runs the line if it is a command, which may start with a slash, and says if it was."""
        word, _, rest = line.removeprefix("/").partition(" ")
        command = self._commands.get(word.casefold())
        # "q h" is a queen, not a wish to quit.
        if command is None or (rest and " " not in command.usage):
            return False
        try:
            await command.run(rest.strip())
        except TrickhallError as error:
            self._terminal.say(as_sentence(error), "yellow")
        return True

    async def _help(self, _: str) -> None:
        self._terminal.show(lambda width, height: self._help_page())

    async def _quit(self, _: str) -> None:
        raise Quit

    def _help_page(self) -> RenderableType:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", no_wrap=True)
        commands = list(dict.fromkeys(self._commands.values()))
        for command in commands[2:] + commands[:2]:
            table.add_row(Text(command.usage), Text(command.summary))
        return Padding(Group(Text(self._introduction), table), (0, 1, 1, 1), expand=False)


def as_sentence(error: TrickhallError) -> str:
    return f"{str(error)[:1].upper()}{str(error)[1:].rstrip('.')}."
