"""Ranking's subcommands."""

from trickhall.cli.commands import Command

COMMANDS = (
    Command("leaderboard", "list the best players", f"{__package__}.cli.leaderboard"),
    Command(
        "admin rebuild ranking",
        "work out ratings, levels and achievements again",
        f"{__package__}.cli.rebuild",
    ),
)
