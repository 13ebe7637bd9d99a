"""Voice's subcommands."""

from trickhall.cli.commands import Command

_CLI = f"{__package__}.cli"

COMMANDS = (
    Command("admin reports", "read players' reports, and close them", f"{_CLI}.reports"),
    Command("admin words", "list or change the word filter", f"{_CLI}.words"),
    Command("admin chat-ban", "bar a player from text and voice, or list the bans", f"{_CLI}.bans"),
)
