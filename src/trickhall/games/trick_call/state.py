"""Where Trick Call's bids stand in a deal."""

from ..catalog import Rules
from ..state import Deal, Phase
from .kernels import trick_call_barred_bid


def barred_bid(rules: Rules, deal: Deal) -> int | None:
    """The bid that the seat to move may not make, which only the dealer ever has."""
    if deal.phase is not Phase.BIDDING or deal.turn != deal.dealer or not rules.hook:
        return None
    barred = trick_call_barred_bid(deal.hand_size, sum(deal.bids))
    return barred if barred >= 0 else None


def bid_of(deal: Deal, seat: int, seats: int) -> int | None:
    position = (seat - deal.dealer - 1) % seats
    return deal.bids[position] if position < len(deal.bids) else None
