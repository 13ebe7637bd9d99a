"""A match as its log tells it: the game, and around it who is present and how it ended."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import match_pb2
from trickhall.games.accounts import Account
from trickhall.games.events import DealStarted, Event, MatchFinished
from trickhall.rules import Phase, State, Step, deal_from_seed, evolve, new_match, start_deal
from trickhall.rules.engine import account_of
from trickhall.rules.shuffle import drawn_dealer
from trickhall.wire.events import (
    Commit,
    MatchOpened,
    MatchStopped,
    SeatReclaimed,
    SeatVacated,
    UnreadableLog,
    decode_commit,
)
from trickhall.wire.values import decode_rules

from .attendance import Attendance


class MatchState(NamedTuple):
    opened: MatchOpened
    started_at_ms: int
    game: State
    last: Commit
    """The commit that led to this state."""
    attendance: Attendance
    moves_in_deal: int = 0
    turn_id: int = 0
    """The version at which the game last moved on; 0 once the match has ended."""
    absent: frozenset[int] = frozenset()
    """The people whose seats a bot is holding. Every move asks, so it is kept at hand."""
    ending: match_pb2.Ending.ValueType = match_pb2.ENDING_UNSPECIFIED
    accounts: tuple[Account, ...] = ()
    """One for each line of the sheet."""

    @property
    def version(self) -> int:
        return self.last.version


def first_state(opened: MatchOpened) -> State:
    """The game before its first deal."""
    rules = decode_rules(opened.setup.rules)
    if opened.setup.HasField("first_dealer"):
        return new_match(rules, opened.setup.first_dealer)
    return new_match(rules, drawn_dealer(opened.seed, rules.seats))


def next_deal(opened: MatchOpened, game: State) -> Step:
    """The deal that a match with this opening gets next."""
    if len(game.sheet) < len(opened.staged_deals):
        return start_deal(game, opened.staged_deals[len(game.sheet)])
    return deal_from_seed(game, opened.seed, opened.shuffles)


def with_next_deal(opened: MatchOpened, step: Step) -> Step:
    """A decision that ends a deal is committed together with the deal that follows."""
    if step.state.deal.phase is not Phase.DEALING:
        return step
    dealt = next_deal(opened, step.state)
    dealt.events[:0] = step.events
    return dealt


def apply_commit(
    before: MatchState | None, commit: Commit, evolved: State | None = None
) -> MatchState:
    """Applies a commit without judging it. Only a match's first commit has no state before.

    `evolved` is the game after the commit, from a caller that has it at hand.
    """
    if before is None:
        opened = commit.events[0] if commit.events else None
        if not isinstance(opened, MatchOpened):
            raise UnreadableLog("the match does not begin with its opening")
        game, nothing = first_state(opened), Commit(0, commit.at_ms, ())
        attendance = Attendance.at_start(game.rules.seats)
        before = MatchState(opened, commit.at_ms, game, nothing, attendance)
    opened, started_at_ms, game, last, attendance, moves, turn_id, absent, ending, accounts = before
    if commit.version != last.version + 1:
        raise UnreadableLog(f"version {commit.version} follows version {last.version}")

    deal, mover = game.deal.number, game.deal.turn
    # A secret turn names no mover. Its answer is no sign of anyone, or an absence would betray it.
    if commit.actor and mover is not None:
        attendance = attendance.after_move(mover, commit.actor, (deal, moves))
    for event in commit.events:
        match event:
            case SeatVacated():
                attendance = attendance.after_going(event, commit.version, (deal, moves))
                absent = attendance.absent
            case SeatReclaimed():
                attendance = attendance.after_return(event.seat)
                absent = attendance.absent
            case MatchStopped():
                ending = event.ending
            case MatchOpened():
                pass
            case _:
                game, turn_id = evolved or evolve(game, event), commit.version
                if isinstance(event, MatchFinished):
                    ending = match_pb2.ENDING_FINISHED
    moves = moves + bool(commit.actor) if game.deal.number == deal else 0
    turn_id = 0 if ending else turn_id
    if len(game.sheet) > len(accounts):
        accounts += (_account(before.game, commit),)
    return MatchState(
        opened, started_at_ms, game, commit, attendance, moves, turn_id, absent, ending, accounts
    )


def _account(game: State, commit: Commit) -> Account:
    """Of the deal that a commit ends, whose tricks are forgotten as it begins the next."""
    for event in commit.events:
        if isinstance(event, Event) and not isinstance(event, DealStarted):
            game = evolve(game, event)
    return account_of(game)


def states_of(commits: Iterable[stored.Commit]) -> Iterator[MatchState]:
    """The state after each stored commit. Raises `UnreadableLog` rather than skip anything."""
    state = None
    for commit in commits:
        try:
            state = apply_commit(state, decode_commit(commit))
        except UnreadableLog:
            raise
        except Exception as error:  # `evolve` does not judge, so nonsense fails in any way.
            raise UnreadableLog(f"version {commit.version} makes no sense") from error
        yield state
