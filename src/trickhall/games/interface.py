"""What a game's package provides: one module for each protocol here, found by its name."""

from collections.abc import Callable, Mapping, MutableSequence, Sequence
from importlib import import_module
from random import Random
from typing import Any, NamedTuple, NoReturn, Protocol

from .accounts import Account
from .cards import Card, Cards, Suit
from .catalog import Game, Rules
from .events import Event, Step
from .feats import Award, Finish, Line, Tally
from .mistakes import Mistake
from .moves import Duty, Move, Reason
from .rows import Rows
from .state import DealtCards, SeatView, State


def modules_named(name: str) -> dict[Game, Any]:
    """Each game's module of that name, such as its `rules`."""
    return {game: import_module(f"{__package__}.{game}.{name}") for game in Game}


class WrittenDeal(Protocol):
    """One deal of a record. It refuses a card that is unknown, or that it has given before."""

    def has(self, key: str) -> bool: ...
    def card(self, key: str) -> Card: ...
    def cards_by_seat(self, key: str, size: int | None, again: Cards = 0) -> tuple[Cards, ...]: ...
    def refuse(self, problem: str) -> NoReturn: ...


class Dealing(Protocol):
    """`dealing`: the cards of each deal. Deals are numbered from 0."""

    def deck(self, rules: Rules) -> list[Card]: ...

    def deal_count(self, rules: Rules) -> int | None:
        """None if the score decides when the match ends."""

    def fixed_trump(self, rules: Rules, number: int) -> Suit | None:
        """None if the players choose it."""

    def hand_out(
        self, rules: Rules, number: int, dealer: int, shuffled: Sequence[Card]
    ) -> DealtCards: ...

    def read_cards(
        self, rules: Rules, number: int, dealer: int, written: WrittenDeal
    ) -> DealtCards: ...

    def missing_for(self, move: Move, cards: DealtCards) -> str | None:
        """What a record has left out, if the move cannot be made without it."""


class SecretTurn(NamedTuple):
    """A turn of fixed length, of which the other seats must not learn whose it is, if anyone's."""

    default: Move
    """What no answer means."""
    unseen: frozenset[Move]
    """Answers that nobody else may learn of, even by their time."""
    holder: Callable[[State], int | None]
    close: Callable[[Step], None]
    """Goes on when it is nobody's."""


class Play(Protocol):
    """`rules`: the moves. `seat` is always the one to move."""

    def secret_turn(self, state: State) -> SecretTurn | None:
        """Asked whenever the deal names no seat to move."""

    def legal_moves(self, state: State, seat: int) -> list[Move]: ...

    def duties(self, state: State, seat: int) -> tuple[Duty, ...]:
        """The rules that bar any of the seat's cards or answers, the broadest first."""

    def refusal(self, state: State, seat: int, move: Move) -> Reason | None: ...

    def make(self, step: Step, seat: int, move: Move) -> None:
        """Records a legal move and all that follows from it."""


class Accounts(Protocol):
    """`accounts`: what a score was made of."""

    def account(self, state: State) -> Account:
        """Of the deal just scored: before the next is dealt, or after the match's end."""


class Guided(Protocol):
    """`guided`: the first match of a newcomer, who sits in seat 0."""

    RECORD: Mapping[str, Any]
    """A match record with whole deals and no moves."""


class PlainBot(Protocol):
    """`plain`: rule-based play, for a seat that has a choice."""

    def choose(self, view: SeatView) -> Move: ...


class Feats(Protocol):
    """`feats`: what an ended match counts for."""

    ACHIEVEMENTS: Sequence[Award]

    def is_trifle(self, rules: Rules) -> bool:
        """Whether a match is too short for finishing or winning it to be a feat."""

    def length(self, rules: Rules, deals: int) -> int:
        """How many usual deals the first so many are worth."""

    def count(
        self, rules: Rules, sheet: Sequence[Line], finish: Finish, tallies: Sequence[Tally]
    ) -> None:
        """Adds to each side's tally, where a missing feat reads 0. The sheet has no void deal."""


class Daily(Protocol):
    """`daily`: about ten minutes' play, for the daily contest."""

    RULES: Rules
    """Of each match. It has a fixed number of deals, or ends with the first that is not void."""
    MATCHES: int
    BY_LEAD: bool
    """Whether a deal is judged by the seat's points less the others', or by its own."""


class Slates(Protocol):
    """`slate`: what the table knows, as `games.slate` lays it out."""

    def blank(self, rules: Rules) -> list[int]:
        """Before the first deal."""

    def slate_of(self, view: SeatView) -> list[int]:
        """As it stands for a seat that is to move."""

    def steps(self, view: SeatView) -> list[tuple[list[int], int]]:
        """The slate before each move of the deal, and that move. The last is the slate of now."""


class Features(Protocol):
    """`features`: a position and its moves as rows of a network. A variant has the later rows."""

    USUAL_ROW_COUNT: int
    ROW_COUNT: int

    def describe_position(self, slate: list[int], hand: int, rows: Rows) -> None: ...

    def describe_move(self, slate: list[int], hand: int, move: int, rows: Rows) -> None: ...


class Slips(NamedTuple):
    """In points: a move that gives up `usual` is e times rarer, and none gives up over `worst`."""

    usual: float
    worst: float


class Course(NamedTuple):
    """A shape of table, the deals that its network is trained on, and the one it starts from."""

    seats: int
    sides: int
    deals: int
    parent: "Course | None" = None


class Expert(Protocol):
    """`expert`: how the networks are chosen, read and trained."""

    POINT_UNIT: float
    """The points that make one unit of a network's output."""
    SLIPS: Mapping[str, Slips]
    """For each level below the expert."""
    COURSES: Sequence[Course]
    VARIANT_DEALS: Mapping[str, int]
    """Each variant's name, and the deals that it is trained on."""

    def variant(self, rules: Rules) -> str | None:
        """None where the usual network's figures hold."""

    def scale(self, rules: Rules) -> float:
        """What `POINT_UNIT` and `SLIPS` are multiplied by. It is the same throughout a variant."""


class Mistakes(Protocol):
    """`mistakes`: what can be said against a move from the facts that its seat knows."""

    def points_of(self, slate: list[int], card: Card) -> int: ...

    def is_blunder(self, slate: list[int], hand: int, move: Move, legal: Sequence[Move]) -> bool:
        """Whether another move is plainly better however the cards lie. No level makes it."""

    def mistake_in(self, slate: list[int], hand: int, played: Move, better: Move) -> Mistake | None:
        """A fact that sets the two apart, in favour of the better."""


class Unseen(Protocol):
    """`unseen`: another deal that a seat could not tell from the true one."""

    def dealt_afresh(self, view: SeatView, true: DealtCards, chance: Random) -> DealtCards:
        """Of the true cards, it reads only the viewer's own."""

    def with_secret_moves(
        self, events: list[Event], view: SeatView, cards: DealtCards
    ) -> list[Event]:
        """The deal's public events, with what must have been done in secret with those cards."""


class SelfPlay(Protocol):
    """`world`: the game on a `games.world.World`, in what numba can compile."""

    def deal(self, world: Any) -> None: ...

    def resample(self, world: Any) -> None:
        """Deals all that the seat to move cannot see afresh."""

    def hand_as_dealt(self, world: Any, seat: int) -> int:
        """What a seat held before trump was known."""

    def hand_at(self, world: Any, earlier: Any, as_dealt: int) -> int:
        """What the seat to move in an earlier slate held then, or 0 if it would not be asked."""

    def legal_moves(self, world: Any, moves: MutableSequence[int]) -> int:
        """Writes them in the engine's order, and returns their count."""

    def play(self, world: Any, move: int) -> None: ...

    def settle(self, world: Any) -> bool:
        """Scores a deal that is over and moves on. Returns whether the match has ended."""

    def win_chance(self, world: Any, side: int, ended: bool) -> float:
        """A rough one from the score, which makes the bots mind it."""
