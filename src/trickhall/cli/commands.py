"""The commands that belong to no service. Services list theirs under the same entry point."""

from typing import NamedTuple


class Command(NamedTuple):
    """A subcommand, described without importing it so that `--help` stays quick.

    `module` has `add_arguments(parser)` and `run(args)`, which may be a coroutine function and
    may return an exit status. A command with no module is a group, such as `admin`.
    """

    name: str
    summary: str
    module: str | None = None


_ADMIN = "trickhall.cli.admin"

COMMANDS = (
    Command("up", "run the whole system on this machine", "trickhall.cli.up"),
    Command("play", "play in the terminal, against bots or friends", "trickhall.cli.play.command"),
    Command("check", "score match records, or find their first bad move", "trickhall.cli.check"),
    Command("advise", "say what a bot would do next in match records", "trickhall.cli.advise"),
    Command("review", "find the mistakes in a match", "trickhall.cli.review"),
    Command("arena", "measure bots or outside programs against each other", "trickhall.cli.arena"),
    Command("load", "put a server under load with real players", "trickhall.cli.load.command"),
    Command("serve", "run the named services in one process", "trickhall.cli.serve"),
    Command("admin", "an operator's tools"),
    Command("admin backup", "back up every match and account, in mid-play", f"{_ADMIN}.backup"),
    Command("admin restore", "go back to a backup", f"{_ADMIN}.restore"),
    Command("admin status", "show the services, replicas, shards and lag", f"{_ADMIN}.status"),
    Command("admin matches", "list the matches in progress", f"{_ADMIN}.matches"),
    Command("admin inspect", "show a match as a spectator would see it", f"{_ADMIN}.inspect"),
    Command("admin abort", "end a match in progress, unrated", f"{_ADMIN}.abort"),
    Command("admin void", "strike an ended match, and rate again without it", f"{_ADMIN}.void"),
    Command("admin audit", "list what operators have done", f"{_ADMIN}.audit"),
    Command("admin secrets", "print the Secrets for a Kubernetes overlay", f"{_ADMIN}.secrets"),
    Command("admin rebuild", "rebuild a projection from the log"),
)
