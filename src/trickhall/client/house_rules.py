"""A table's rules, from and to words."""

from typing import Any

from trickhall.api.game.v1 import game_pb2
from trickhall.games.catalog import Game, Rules, RulesError
from trickhall.wire.values import decode_rules, encode_rules


def make_rules(game: Game | str, seats: int = 4, **house_rules: Any) -> game_pb2.Rules:
    """The game and its house rules are written as in a match record. Raises `RulesError`."""
    usual = Rules(game, seats)  # type: ignore[arg-type]
    known = [option.name for option in usual.terms.options]
    if unknown := house_rules.keys() - known:
        listed = f"{usual.terms.title}'s house rules are {', '.join(known)}"
        raise RulesError(f"{listed}, not {min(unknown)}")
    return encode_rules(Rules(usual.game, seats, **house_rules))


def unusual_rules(rules: game_pb2.Rules) -> list[str]:
    """What a player should be told before they sit down, as in "a ski costs 100"."""
    return [option.choices[value] for option, value in decode_rules(rules).unusual()]
