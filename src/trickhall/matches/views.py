"""The one way from a stored match to what a seat or a spectator is sent.

`public_part` tells only what the whole table knows. `private_part` adds one seat's hand and legal
moves. Live play, resumed streams, spectators, bots and replays all go through these two.

Each gives the bytes of an `Update`, in pieces that protobuf merges as it parses them. That is
quicker than building a message in Python, as most pieces are the same few again and again.
"""

from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.table.v1 import view_pb2 as seen
from trickhall.games import events as game
from trickhall.games.cards import SUIT_MASKS
from trickhall.games.moves import Duty
from trickhall.rules import (
    Card,
    Cards,
    Deal,
    Move,
    Phase,
    Rules,
    SeatView,
    Trick,
    deal_count,
    legal_moves,
    seat_to_move,
)
from trickhall.rules.engine import duties
from trickhall.rules.shuffle import seed_commitment
from trickhall.wire import values
from trickhall.wire.accounts import encode_explained_line
from trickhall.wire.events import Actor, LogEvent, MatchOpened, MatchStopped, encode_event
from trickhall.wire.games import MAPPINGS

from .results import result_fields, result_of, winning_seats
from .state import MatchState

_deal_part = attrgetter(*(set(Deal._fields) - {"turn", "trick", "leader", "tricks"}))


def update_for(
    before: MatchState | None, after: MatchState, seat: int | None, *, current: bool = True
) -> seen.Update:
    """What a seat, or with None a spectator, is told of a step; with no `before`, a snapshot.

    Legal moves are listed only if the step is the `current` one.
    """
    private = b"" if seat is None else private_part(before, after, seat, current=current)
    return seen.Update.FromString(public_part(before, after) + private)


def public_part(before: MatchState | None, after: MatchState) -> bytes:
    """With `before` and `after` the same, it only restates the turn."""
    commit, deal, sheet = after.last, after.game.deal, after.game.sheet
    events = () if before is None or before is after else commit.events
    # That anyone made a secret move is as secret as who did.
    actor = commit.actor if events and not events[0].is_secret else match_pb2.ACTOR_UNSPECIFIED
    pieces = [
        _step(commit.version, actor, after.turn_id, None if after.ending else deal.turn),
        _totals(after.game.totals),
        *[_common_event(each) if each.is_common else _event(each, after) for each in events],
    ]
    old = None if before is None else before.game.deal
    if old is None or old.trick != deal.trick or old.leader != deal.leader:
        pieces += _led_by(deal.leader), *map(_in_trick, deal.trick)
    if old is None or old.tricks != deal.tricks:
        pieces += _counts(*deal.tricks_won(after.game.rules.seats)), *map(_taken, deal.tricks)
    if old is None or _deal_part(old) != _deal_part(deal):
        pieces.append(_piece(deal=_encode_deal(after.game.rules, deal)))
    if before is None or before.game.sheet is not sheet:
        known = 0 if before is None else len(before.game.sheet)
        pieces.append(_piece(sheet=[_line(after, n) for n in range(known, len(sheet))]))
    if before is None or ((before.absent or after.absent) and _absent(before) != _absent(after)):
        pieces.append(_piece(absent=_absent(after)))
    if after.ending:
        result = result_fields(result_of(after))
        seed = "" if after.opened.setup.contest.seal else after.opened.seed.hex()
        pieces.append(_piece(result=match_pb2.MatchResult(seed=seed, **result)))
    if before is None:
        opened = after.opened
        table = seen.Table(setup=opened.setup, seed_commitment=seed_commitment(opened.seed))
        table.deal_count = deal_count(after.game.rules) or 0
        pieces += _SNAPSHOT, _piece(table=table)
    return b"".join(pieces)


def seats_told_more(before: MatchState, after: MatchState) -> set[int]:
    """The seats for which `private_part` may add anything to a step."""
    old, new = before.game.hands, after.game.hands
    seats = {seat for seat, hand in enumerate(new) if hand != old[seat]}
    mover = seat_to_move(after.game)
    return seats if mover is None else seats | {mover}


def private_part(
    before: MatchState | None, after: MatchState, seat: int, *, current: bool = True
) -> bytes:
    """What one seat alone is told of a step."""
    hand, told = after.game.hands[seat], b""
    if before is None or before.game.hands[seat] != hand:
        told = b"".join([_held(hand & suit) for suit in SUIT_MASKS])
    if current and not after.ending and not (after.absent and seat in after.attendance.gone):
        told += _legal(after, seat)
    if before is None:
        told += _piece(table=seen.Table(seat=seat))
    return told


def view_for_bot(state: MatchState, seat: int) -> seen.View:
    """It has the legal moves even if the seat's person, having left for good, is offered none."""
    # The whole sheet goes out for each of a bot's moves, and a bot has no use for its accounts.
    update = update_for(None, state._replace(accounts=()), seat, current=False)
    update.MergeFromString(_legal(state, seat))
    return update.view


def _legal(state: MatchState, seat: int) -> bytes:
    legal = legal_moves(state.game, seat)
    return b"".join(map(_offer_of, legal)) + _bound_by(duties(state.game, seat)) if legal else b""


def _line(state: MatchState, number: int) -> game_pb2.ScoreLine:
    line = state.game.sheet[number]
    if not state.accounts:
        return values.encode_score_line(line)
    return encode_explained_line(line, state.accounts[number])


def decode_seat_view(view: seen.View) -> SeatView:
    """A seat's whole view in the rules' own terms, as the bots take it."""
    rules, deal = values.decode_rules(view.table.setup.rules), view.deal
    return SeatView(
        rules,
        Deal(
            number=deal.number,
            dealer=deal.dealer,
            phase=Phase(deal.phase),
            turn=view.turn.seat if view.turn.HasField("seat") else None,
            hand_size=deal.hand_size,
            trump=values.decode_optional(deal.trump),
            trick=values.decode_trick(view.trick).cards,
            leader=view.trick.leader,
            tricks=tuple(map(values.decode_trick, view.taken.tricks)),
            **MAPPINGS[rules.game].decode_deal(deal),
        ),
        tuple(map(values.decode_score_line, view.sheet)),
        view.table.seat,
        values.decode_cards(view.hand),
        tuple(map(values.decode_move, view.turn.legal)),
    )


def _piece(**parts: Any) -> bytes:
    return seen.Update(view=seen.View(**parts)).SerializeToString()


_SNAPSHOT = seen.Update(snapshot=True).SerializeToString()


@lru_cache(maxsize=8192)
def _step(version: int, actor: Actor, turn_id: int, seat: int | None) -> bytes:
    view = seen.View(turn=seen.Turn(id=turn_id, seat=seat))
    return seen.Update(version=version, actor=actor, view=view).SerializeToString()


@lru_cache(maxsize=8192)
def _totals(totals: tuple[int, ...]) -> bytes:
    return _piece(totals=totals)


@cache
def _led_by(leader: int) -> bytes:
    return _piece(trick={"leader": leader})


@cache
def _in_trick(card: Card) -> bytes:
    return _piece(trick={"cards": [values.encode_card(card)]})


@cache
def _held(of_one_suit: Cards) -> bytes:
    return _piece(hand=values.encode_cards(of_one_suit))


@cache
def _offer_of(move: Move) -> bytes:
    return _piece(turn={"legal": [values.encode_move(move)]})


@cache
def _bound_by(binding: tuple[Duty, ...]) -> bytes:
    return _piece(turn={"duties": binding}) if binding else b""


@lru_cache(maxsize=4096)
def _counts(*counts: int) -> bytes:
    return _piece(taken={"counts": counts})


@lru_cache(maxsize=20_000)
def _taken(trick: Trick) -> bytes:
    """Each trick is sent again with every later one of its deal."""
    return _piece(taken={"tricks": [values.encode_trick(*trick)]})


def _event(event: LogEvent, after: MatchState) -> bytes:
    """The two facts that the view explains are told as the view has them."""
    if isinstance(event, game.DealScored):
        return _told(seen.TableEvent(deal_scored=_line(after, len(after.game.sheet) - 1)))
    told = _table_event(event)
    if told is not None and told.HasField("runs_shown"):
        told.runs_shown.CopyFrom(_encode_deal(after.game.rules, after.game.deal).shown_runs)
    return _told(told)


@cache
def _common_event(event: LogEvent) -> bytes:
    return _told(_table_event(event))


def _told(event: seen.TableEvent | None) -> bytes:
    return b"" if event is None else seen.Update(events=[event]).SerializeToString()


def _table_event(event: LogEvent) -> seen.TableEvent | None:
    match event:
        case game.DealStarted():
            upcard = values.encode_card(event.cards.upcard)
            dealt = seen.CardsDealt(number=event.number, dealer=event.dealer, upcard=upcard)
            return seen.TableEvent(cards_dealt=dealt)
        case game.MatchFinished():
            return seen.TableEvent(match_over=seen.MatchOver(ending=match_pb2.ENDING_FINISHED))
        case MatchStopped():
            return seen.TableEvent(match_over=seen.MatchOver(ending=event.ending))
        case _ if event.is_secret or isinstance(event, MatchOpened):
            return None
    # `TableEvent` has fields for public facts alone, so anything else fails here, and is not sent.
    ((field, fact),) = encode_event(event).ListFields()
    return seen.TableEvent(**{field.name: fact})


def _absent(state: MatchState) -> seen.Absent:
    return seen.Absent(
        seats=sorted(state.absent),
        gone_seats=sorted(state.attendance.gone),
        winning_seats=winning_seats(state),
    )


def _encode_deal(rules: Rules, deal: Deal) -> seen.Deal:
    return seen.Deal(
        number=deal.number,
        dealer=deal.dealer,
        phase=game_pb2.Phase.ValueType(deal.phase),
        hand_size=deal.hand_size,
        trump=values.encode_suit(deal.trump),
        **MAPPINGS[rules.game].encode_deal(rules, deal),
    )
