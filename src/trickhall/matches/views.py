"""The one way from a stored match to what a seat or a spectator is sent.

`write_public` writes only what the whole table knows. `write_private` adds one seat's hand and
legal moves. Live play, resumed streams, spectators, bots and replays all go through these two.
"""

from functools import cache, lru_cache
from operator import attrgetter

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.table.v1 import view_pb2 as seen
from trickhall.games import events as game
from trickhall.rules import Deal, Move, Phase, Rules, SeatView, Trick, legal_moves, seat_to_move
from trickhall.rules.shuffle import seed_commitment
from trickhall.wire import values
from trickhall.wire.events import LogEvent, MatchOpened, MatchStopped, encode_event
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
    update = seen.Update()
    write_public(update, before, after)
    if seat is not None:
        write_private(update.view, before, after, seat, current=current)
    return update


def write_public(update: seen.Update, before: MatchState | None, after: MatchState) -> None:
    """With `before` and `after` the same, it only restates the turn."""
    commit = after.last
    update.version = commit.version
    if before is None:
        update.snapshot = True
    elif before is not after:
        update.MergeFromString(b"".join(map(_told_of, commit.events)))
        # That anyone made a secret move is as secret as who did.
        if not commit.events[0].is_secret:
            update.actor = commit.actor
    _fill_public_view(update.view, before, after)


def seats_told_more(before: MatchState, after: MatchState) -> set[int]:
    """The seats for which `write_private` may add anything to a step."""
    old, new = before.game.hands, after.game.hands
    seats = {seat for seat, hand in enumerate(new) if hand != old[seat]}
    mover = seat_to_move(after.game)
    return seats if mover is None else seats | {mover}


def write_private(
    view: seen.View,
    before: MatchState | None,
    after: MatchState,
    seat: int,
    *,
    current: bool = True,
) -> None:
    """Adds what one seat alone is told of a step."""
    hand = after.game.hands[seat]
    if before is None or before.game.hands[seat] != hand:
        view.hand.SetInParent()
        view.hand.cards.extend(values.card_numbers(hand))
    if current and not after.ending and not (after.absent and seat in after.attendance.gone):
        _write_legal(view, after, seat)
    if before is None:
        view.table.seat = seat


def view_for_bot(state: MatchState, seat: int) -> seen.View:
    """It has the legal moves even if the seat's person, having left for good, is offered none."""
    view = update_for(None, state, seat, current=False).view
    _write_legal(view, state, seat)
    return view


def _write_legal(view: seen.View, state: MatchState, seat: int) -> None:
    if legal := legal_moves(state.game, seat):
        view.turn.MergeFromString(b"".join(map(_offer_of, legal)))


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


# Parsing ready-made bytes into a message is quicker than building it in Python, and
# there are only so many different moves.


@cache
def _offer_of(move: Move) -> bytes:
    return seen.Turn(legal=[values.encode_move(move)]).SerializeToString()


@lru_cache(maxsize=20_000)
def _taken(trick: Trick) -> bytes:
    """Each trick is sent again with every later one of its deal."""
    return seen.Taken(tricks=[values.encode_trick(*trick)]).SerializeToString()


def _told_of(event: LogEvent) -> bytes:
    return _common_event(event) if event.is_common else _any_event(event)


def _any_event(event: LogEvent) -> bytes:
    told = _table_event(event)
    return b"" if told is None else seen.Update(events=[told]).SerializeToString()


_common_event = cache(_any_event)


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


def _fill_public_view(view: seen.View, before: MatchState | None, after: MatchState) -> None:
    deal, sheet = after.game.deal, after.game.sheet
    old = None if before is None else before.game.deal

    turn = view.turn
    turn.id = after.turn_id
    if deal.turn is not None and not after.ending:
        turn.seat = deal.turn
    view.totals.extend(after.game.totals)
    if old is None or old.trick != deal.trick or old.leader != deal.leader:
        trick = view.trick
        trick.leader = deal.leader
        trick.cards.extend(map(values.encode_card, deal.trick))
    if old is None or old.tricks != deal.tricks:
        view.taken.counts.extend(deal.tricks_won(after.game.rules.seats))
        view.taken.MergeFromString(b"".join(map(_taken, deal.tricks)))
    if old is None or _deal_part(old) != _deal_part(deal):
        view.deal.CopyFrom(_encode_deal(after.game.rules, deal))
    if before is None or before.game.sheet is not sheet:
        known = 0 if before is None else len(before.game.sheet)
        view.sheet.extend(map(values.encode_score_line, sheet[known:]))
    if before is None or ((before.absent or after.absent) and _absent(before) != _absent(after)):
        view.absent.CopyFrom(_absent(after))
    if after.ending:
        result = result_fields(result_of(after))
        view.result.CopyFrom(match_pb2.MatchResult(seed=after.opened.seed.hex(), **result))
    if before is None:
        view.table.setup.CopyFrom(after.opened.setup)
        view.table.seed_commitment = seed_commitment(after.opened.seed)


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
