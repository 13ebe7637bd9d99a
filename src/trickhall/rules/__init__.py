"""The rules of Trick Call and Deberc: pure, typed, and usable with no server.

`Match` plays a whole match from a seed. Beneath it, `decide` turns a move into events and
`evolve` applies them.
"""

from trickhall.games.cards import (
    Card,
    Cards,
    NotationError,
    card_name,
    cards_in,
    mask_of,
    parse_card,
)
from trickhall.games.catalog import Game, Rules, RulesError
from trickhall.games.events import Event, Step, evolve
from trickhall.games.moves import Move, MoveKind, Reason, parse_move
from trickhall.games.state import (
    RULES_VERSION,
    Deal,
    DealtCards,
    Outcome,
    Phase,
    ScoreLine,
    SeatScore,
    SeatView,
    State,
    Trick,
)

from . import kernels
from .engine import (
    close_secret_turn,
    deal_count,
    decide,
    legal_moves,
    new_match,
    seat_to_move,
    seat_view,
    secret_turn,
    secret_turn_is_unheld,
    start_deal,
)
from .match import IllegalMove, Match, deal_from_seed

__all__ = [
    "RULES_VERSION",
    "Card",
    "Cards",
    "Deal",
    "DealtCards",
    "Event",
    "Game",
    "IllegalMove",
    "Match",
    "Move",
    "MoveKind",
    "NotationError",
    "Outcome",
    "Phase",
    "Reason",
    "Rules",
    "RulesError",
    "ScoreLine",
    "SeatScore",
    "SeatView",
    "State",
    "Step",
    "Trick",
    "card_name",
    "cards_in",
    "close_secret_turn",
    "deal_count",
    "deal_from_seed",
    "decide",
    "evolve",
    "kernels",
    "legal_moves",
    "mask_of",
    "new_match",
    "parse_card",
    "parse_move",
    "seat_to_move",
    "seat_view",
    "secret_turn",
    "secret_turn_is_unheld",
    "start_deal",
]
