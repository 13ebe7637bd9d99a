"""Checks what a table is opened with, and fills in its defaults."""

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.rules import RulesError

from .ids import parse_id
from .refusal import bad_request
from .values import decode_rules, encode_rules

# The least, default and greatest number of milliseconds.
DURATIONS = {
    "turn_clock": (100, 20_000, 600_000),
    "seven_window": (10, 3_000, 30_000),
    "bot_pace": (0, 800, 10_000),
}


def checked_rules(rules: game_pb2.Rules) -> game_pb2.Rules:
    try:
        return encode_rules(decode_rules(rules))
    except RulesError as error:
        raise bad_request(f"rules: {error}") from None


def checked_settings(settings: match_pb2.TableSettings) -> match_pb2.TableSettings:
    checked = match_pb2.TableSettings(allow_spectators=settings.allow_spectators)
    for name, (least, default, greatest) in DURATIONS.items():
        given = settings.HasField(name)  # type: ignore[arg-type]
        milliseconds = getattr(settings, name).ToMilliseconds() if given else default
        if not least <= milliseconds <= greatest:
            limits = f"{least / 1000:g} to {greatest / 1000:g} seconds"
            raise bad_request(f"settings.{name} must be from {limits}")
        getattr(checked, name).FromMilliseconds(milliseconds)
    return checked


def checked_setup(setup: match_pb2.MatchSetup) -> match_pb2.MatchSetup:
    checked = match_pb2.MatchSetup(
        match_id=str(parse_id(setup.match_id, "match_id")),
        rules=checked_rules(setup.rules),
        settings=checked_settings(setup.settings),
        mode=setup.mode,
        seats=[_checked_occupant(occupant) for occupant in setup.seats],
        first_dealer=setup.first_dealer if setup.HasField("first_dealer") else None,
    )
    people = [occupant.player_id for occupant in checked.seats if occupant.player_id]
    if len(checked.seats) != checked.rules.seats:
        raise bad_request(f"seats must list {checked.rules.seats} occupants")
    if not people or len(set(people)) < len(people):
        raise bad_request("seats must hold at least one person, and nobody twice")
    if checked.first_dealer >= checked.rules.seats:
        raise bad_request("first_dealer must be one of the seats")
    if not checked.mode:
        raise bad_request("mode must be set")
    return checked


def _checked_occupant(occupant: match_pb2.Occupant) -> match_pb2.Occupant:
    if occupant.HasField("bot"):
        return match_pb2.Occupant(bot=occupant.bot or match_pb2.BOT_LEVEL_NORMAL)
    return match_pb2.Occupant(player_id=str(parse_id(occupant.player_id, "seats.player_id")))
