"""The games' descriptions of their house rules, as the API gives them."""

from functools import cache

from trickhall.api.game.v1 import game_pb2, terms_pb2
from trickhall.games.catalog import TERMS
from trickhall.games.options import SEAT_COUNTS, Option, Terms

from .values import GAMES, RULE_FIELDS, rule_fields


@cache
def game_terms() -> list[terms_pb2.GameTerms]:
    return [_game(GAMES[game], terms) for game, terms in TERMS.items()]


def _game(game: game_pb2.Game.ValueType, terms: Terms) -> terms_pb2.GameTerms:
    usual = {option.name: option.default for option in terms.options}
    return terms_pb2.GameTerms(
        game=game,
        title=terms.title,
        seats=SEAT_COUNTS,
        rated_seats=terms.rated_seats,
        house_rules=[_house_rule(option, terms) for option in terms.options],
        presets=[
            terms_pb2.Preset(
                title=title, rules=game_pb2.Rules(game=game, **rule_fields({**usual, **chosen}))
            )
            for title, chosen in terms.presets.items()
        ],
    )


def _house_rule(option: Option, terms: Terms) -> terms_pb2.HouseRule:
    return terms_pb2.HouseRule(
        name=option.name,
        json_name=RULE_FIELDS[option.name].json_name,
        title=option.title,
        explanation=option.explanation,
        choices=[
            terms_pb2.Choice(
                label=label,
                rules=game_pb2.Rules(**rule_fields({option.name: value})),
                usual=value == option.default,
                rated=value in option.rated,
            )
            for value, label in option.choices.items()
        ],
        seats=option.seats,
        headline=option.name == terms.headline,
    )
