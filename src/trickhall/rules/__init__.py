"""The rules of Trick Call and Deberc: pure, typed, and usable with no server.

`Match` plays a whole match from a seed. Beneath it, `decide` turns a move into events and
`evolve` applies them.
"""

from .cards import Card, Cards, NotationError, card_name, cards_in, mask_of, parse_card
from .engine import (
    close_secret_turn,
    decide,
    legal_moves,
    new_match,
    seat_to_move,
    seat_view,
    secret_turn,
    secret_turn_is_unheld,
    start_deal,
)
from .events import Event, Step, evolve
from .match import IllegalMove, Match, deal_from_seed
from .moves import Move, MoveKind, Reason, parse_move
from .state import (
    RULES_VERSION,
    Deal,
    DealtCards,
    Game,
    Outcome,
    Phase,
    Rules,
    RulesError,
    ScoreLine,
    SeatScore,
    SeatView,
    State,
    Trick,
)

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
    "deal_from_seed",
    "decide",
    "evolve",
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
