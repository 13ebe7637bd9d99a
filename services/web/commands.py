"""Web's subcommands."""

from trickhall.cli.commands import Command

COMMANDS = (
    Command(
        "admin console",
        "open the moderators' console in a browser",
        f"{__package__}.console.command",
    ),
)
