"""Ranking's subcommands."""

from trickhall.cli.commands import Command

COMMANDS = (
    Command("leaderboard", "list the best players", f"{__package__}.cli.leaderboard"),
    Command("seasons", "list past seasons and their champions", f"{__package__}.cli.seasons"),
    Command(
        "admin rebuild ranking",
        "work out ratings, levels and achievements again",
        f"{__package__}.cli.rebuild",
    ),
)
