"""Replay's subcommands."""

from trickhall.cli.commands import Command

_CLI = f"{__package__}.cli"

COMMANDS = (
    Command("replay", "find, show, verify and export ended matches"),
    Command("replay list", "list matches, on the server or in a file", f"{_CLI}.listing"),
    Command("replay show", "print a match, or step through it", f"{_CLI}.show"),
    Command("replay verify", "check a match's moves, scores and deals", f"{_CLI}.verify"),
    Command("replay export", "write matches as records, events or Parquet", f"{_CLI}.export"),
    Command("simulate", "write matches played by bots, with no server", f"{_CLI}.simulate"),
    Command("admin token", "issue an analyst's or operator's credential", f"{_CLI}.token"),
    Command("admin rebuild replay", "rebuild the archive of matches", f"{_CLI}.rebuild"),
)
