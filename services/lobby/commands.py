"""The lobby's subcommands."""

from trickhall.cli.commands import Command

COMMANDS = (
    Command("profile", "show or change your profile and account", f"{__package__}.cli.profile"),
    Command("friends", "list, add, invite or block other players", f"{__package__}.cli.friends"),
    Command("live", "list the matches that you may watch", f"{__package__}.cli.live"),
    Command("daily", "show the daily contest and its weekly list", f"{__package__}.cli.daily"),
    Command("challenge", "have a friend play your cards", f"{__package__}.cli.challenge"),
    Command(
        "admin rebuild daily",
        "read the daily contest's and challenges' results from the log again",
        f"{__package__}.cli.rebuild_daily",
    ),
    Command("tournament", "make, enter or follow a tournament", f"{__package__}.cli.tournament"),
    Command(
        "admin tournaments",
        "schedule tournaments that recur, or step in at one",
        f"{__package__}.cli.tournament_admin",
    ),
    Command(
        "admin rebuild tournaments",
        "rebuild the tournaments' standings and trophies",
        f"{__package__}.cli.rebuild_tournaments",
    ),
    Command("admin ban", "ban a player", f"{__package__}.cli.ban"),
    Command("admin unban", "lift a player's ban", f"{__package__}.cli.unban"),
    Command("admin rename", "give a player another name", f"{__package__}.cli.rename"),
    Command("admin reset", "let a player back in with a code", f"{__package__}.cli.reset"),
    Command("admin stage", "start a match from a record's deals", f"{__package__}.cli.stage"),
    Command(
        "admin revoke-token",
        "end a credential of staff or an analyst",
        f"{__package__}.cli.revoke_token",
    ),
    Command(
        "admin rotate-keys",
        "replace the key that signs players' tokens",
        f"{__package__}.cli.rotate_keys",
    ),
)
