"""Replay's subcommands."""

from trickhall.cli.commands import Command

_CLI = f"{__package__}.cli"

COMMANDS = (
    Command("replay", "find, show, share, verify and export ended matches"),
    Command("replay list", "list matches, on the server or in a file", f"{_CLI}.listing"),
    Command("replay show", "print a match, or step through it", f"{_CLI}.show"),
    Command("replay verify", "check a match's moves, scores and deals", f"{_CLI}.verify"),
    Command("replay export", "write matches as records, events or Parquet", f"{_CLI}.export"),
    Command("replay share", "make a link to one of your matches, or list them", f"{_CLI}.share"),
    Command("replay withdraw", "end a link that you have shared", f"{_CLI}.withdraw"),
    Command("replay open", "show the match that a link leads to", f"{_CLI}.opening"),
    Command("simulate", "write matches played by bots, with no server", f"{_CLI}.simulate"),
    Command("admin token", "issue a credential for staff or an analyst", f"{_CLI}.token"),
    Command("admin webhooks", "have results and reports posted to a URL", f"{_CLI}.webhooks"),
    Command("admin rebuild replay", "rebuild the archive of matches", f"{_CLI}.rebuild"),
)
