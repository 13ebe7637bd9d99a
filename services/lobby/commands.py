"""The lobby's subcommands."""

from trickhall.cli.commands import Command

COMMANDS = (
    Command("profile", "show or change your profile and account", f"{__package__}.cli.profile"),
    Command("friends", "list, add, invite or block other players", f"{__package__}.cli.friends"),
    Command("admin ban", "ban a player", f"{__package__}.cli.ban"),
    Command("admin unban", "lift a player's ban", f"{__package__}.cli.unban"),
    Command("admin rename", "give a player another name", f"{__package__}.cli.rename"),
    Command("admin reset", "let a player back in with a code", f"{__package__}.cli.reset"),
    Command("admin stage", "start a match from a record's deals", f"{__package__}.cli.stage"),
    Command(
        "admin revoke-token",
        "end an analyst's or operator's credential",
        f"{__package__}.cli.revoke_token",
    ),
    Command(
        "admin rotate-keys",
        "replace the key that signs players' tokens",
        f"{__package__}.cli.rotate_keys",
    ),
)
