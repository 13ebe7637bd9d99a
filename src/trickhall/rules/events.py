"""The facts of a match, and `evolve`, which applies them without judging.

Winners and scores are facts too, so a stored match replays the same after a rule changes.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias, assert_never

from .cards import SEVEN, Card, Cards, Suit, card_of, suit_of
from .state import Deal, DealtCards, Phase, RunCall, ScoreLine, ShownRuns, State, Trick


@dataclass(frozen=True, slots=True)
class DealStarted:
    """`trump` is set where the game fixes it; otherwise the deal goes on to choosing one."""

    number: int
    dealer: int
    cards: DealtCards
    trump: Suit | None = None


@dataclass(frozen=True, slots=True)
class BidMade:
    seat: int
    bid: int


@dataclass(frozen=True, slots=True)
class Passed:
    seat: int


@dataclass(frozen=True, slots=True)
class TrumpChosen:
    seat: int
    suit: Suit


@dataclass(frozen=True, slots=True)
class CardsDrawn:
    """Each seat takes up the later cards that were set aside for it in the deal."""


@dataclass(frozen=True, slots=True)
class SevenOffered:
    pass


@dataclass(frozen=True, slots=True)
class SevenSwapped:
    seat: int


@dataclass(frozen=True, slots=True)
class SevenKept:
    """The one move that the other seats never hear of."""

    seat: int


@dataclass(frozen=True, slots=True)
class DebercShown:
    seat: int
    run: Cards


@dataclass(frozen=True, slots=True)
class PlayBegan:
    leader: int


@dataclass(frozen=True, slots=True)
class CardPlayed:
    seat: int
    card: Card
    run_call: RunCall | None = None
    bella: bool = False


@dataclass(frozen=True, slots=True)
class TrickWon:
    trick: Trick


@dataclass(frozen=True, slots=True)
class RunsShown:
    shown: ShownRuns


@dataclass(frozen=True, slots=True)
class DealScored:
    line: ScoreLine


@dataclass(frozen=True, slots=True)
class MatchFinished:
    places: tuple[int, ...]


Event: TypeAlias = (
    DealStarted
    | BidMade
    | Passed
    | TrumpChosen
    | CardsDrawn
    | SevenOffered
    | SevenSwapped
    | SevenKept
    | DebercShown
    | PlayBegan
    | CardPlayed
    | TrickWon
    | RunsShown
    | DealScored
    | MatchFinished
)


_TURN, _TRICK, _BIDS = map(Deal._fields.index, ("turn", "trick", "bids"))


def evolve(state: State, event: Event) -> State:
    rules, deal, hands, dealt, sheet, places = state
    seats = rules.seats
    match event:
        case CardPlayed():
            hands = _toggled(hands, event.seat, 1 << event.card)
            deal = _moved_on(deal, _TRICK, event.card, turn=(event.seat + 1) % seats)
            if event.run_call:
                deal = deal._replace(run_calls=(*deal.run_calls, event.run_call))
            if event.bella:
                deal = deal._replace(bella=event.seat)
        case TrickWon():
            won = event.trick
            deal = deal._replace(
                trick=(), tricks=(*deal.tricks, won), leader=won.winner, turn=won.winner
            )
        case BidMade():
            deal = _moved_on(deal, _BIDS, event.bid, turn=(event.seat + 1) % seats)
        case DealStarted():
            dealt, hands = event.cards, event.cards.hands
            deal = _opened(event, eldest=(event.dealer + 1) % seats)
        case PlayBegan():
            deal = deal._replace(phase=Phase.PLAY, leader=event.leader, turn=event.leader)
        case Passed():
            passes = deal.passes + 1
            phase = Phase.FIRST_ROUND if passes < seats else Phase.SECOND_ROUND
            deal = deal._replace(passes=passes, phase=phase, turn=(event.seat + 1) % seats)
        case TrumpChosen():
            deal = deal._replace(trump=event.suit, declarer=event.seat)
        case CardsDrawn():
            hands = tuple(hand | draw for hand, draw in zip(hands, dealt.draws, strict=True))
            deal = deal._replace(bottom=dealt.bottom, hand_size=hands[0].bit_count())
        case SevenOffered():
            deal = deal._replace(phase=Phase.SEVEN, turn=None)
        case SevenSwapped():
            hands = _swapped(hands, deal)
            deal = deal._replace(swapper=event.seat)
        case RunsShown():
            deal = deal._replace(shown_runs=event.shown)
        case DealScored():
            sheet = (*sheet, event.line)
            deal = deal._replace(phase=Phase.DEALING, turn=None)
        case MatchFinished():
            places = event.places
            deal = deal._replace(phase=Phase.FINISHED, turn=None)
        case SevenKept() | DebercShown():
            pass
        case _:
            assert_never(event)
    return tuple.__new__(State, (rules, deal, hands, dealt, sheet, places))


class Step:
    """The events that follow from one decision, and the state after them."""

    __slots__ = ("events", "state")

    def __init__(self, state: State) -> None:
        self.events: list[Event] = []
        self.state = state

    def record(self, event: Event) -> None:
        self.events.append(event)
        self.state = evolve(self.state, event)


def _moved_on(deal: Deal, field: int, item: int, turn: int) -> Deal:
    """Adds to the trick or the bids. Nearly every move does, and `_replace` is twice as slow."""
    fields: list[Any] = list(deal)
    fields[field] += (item,)
    fields[_TURN] = turn
    return tuple.__new__(Deal, fields)


def _opened(event: DealStarted, eldest: int) -> Deal:
    return Deal(
        number=event.number,
        dealer=event.dealer,
        phase=Phase.FIRST_ROUND if event.trump is None else Phase.BIDDING,
        turn=eldest,
        hand_size=event.cards.hands[0].bit_count(),
        trump=event.trump,
        leader=eldest,
        upcard=event.cards.upcard,
    )


def _toggled(hands: tuple[Cards, ...], seat: int, cards: Cards) -> tuple[Cards, ...]:
    changed = list(hands)
    changed[seat] ^= cards
    return tuple(changed)


def _swapped(hands: tuple[Cards, ...], deal: Deal) -> tuple[Cards, ...]:
    """The seven and the upcard change places, whether the upcard is in a hand or on the table."""
    assert deal.upcard is not None
    pair = 1 << deal.upcard | 1 << card_of(suit_of(deal.upcard), SEVEN)
    return tuple(hand ^ pair if hand & pair else hand for hand in hands)
