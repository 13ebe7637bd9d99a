"""The one way from a stored match to what a seat or a spectator is sent.

`public_update` sees only what the whole table knows. `private_view` adds one seat's hand and
legal moves. Live play, resumed streams, spectators, bots and replays all go through these two.
"""

from operator import attrgetter

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.table.v1 import view_pb2 as seen
from trickhall.rules import Deal, Phase, SeatView, legal_moves
from trickhall.rules import events as game
from trickhall.rules.shuffle import seed_commitment
from trickhall.rules.trick_call import barred_bid

from . import values
from .events import LogEvent, MatchOpened, MatchStopped, encode_event
from .match import MatchState

_deal_part = attrgetter(*(set(Deal._fields) - {"turn", "trick", "leader", "tricks"}))


def update_for(
    before: MatchState | None, after: MatchState, seat: int | None, *, current: bool = True
) -> seen.Update:
    """What a seat, or with None a spectator, is told of a step; with no `before`, a snapshot.

    Legal moves are listed only if the step is the `current` one.
    """
    update = public_update(before, after)
    if seat is not None and (private := private_view(before, after, seat, current=current)):
        update.view.MergeFrom(private)
    return update


def public_update(before: MatchState | None, after: MatchState) -> seen.Update:
    """With `before` and `after` the same, it only restates the turn."""
    update = seen.Update(version=after.version, snapshot=before is None)
    if before is not None and before is not after:
        events = after.last.events
        update.events.extend(filter(None, map(_table_event, events)))
        # That anyone kept the seven is as secret as who did.
        if not isinstance(events[0], game.SevenKept):
            update.actor = after.last.actor
    _fill_public_view(update.view, before, after)
    return update


def private_view(
    before: MatchState | None, after: MatchState, seat: int, *, current: bool = True
) -> seen.View | None:
    """What one seat alone is told of a step, if anything."""
    hand = after.game.hands[seat]
    legal = legal_moves(after.game, seat) if current and not after.ending else None
    new_hand = before is None or before.game.hands[seat] != hand
    if not legal and not new_hand:
        return None
    view = seen.View(hand=values.encode_cards(hand) if new_hand else None)
    if legal:
        view.turn.legal.extend(map(values.encode_move, legal))
    if before is None:
        view.table.seat = seat
    return view


def decode_seat_view(view: seen.View) -> SeatView:
    """A seat's whole view in the rules' own terms, as the bots take it."""
    deal = view.deal

    def optional(name: str) -> int | None:
        return getattr(deal, name) if deal.HasField(name) else None  # type: ignore[arg-type]

    shown = values.decode_shown_runs(deal.shown_runs) if deal.HasField("shown_runs") else None
    return SeatView(
        values.decode_rules(view.table.setup.rules),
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
            bids=tuple(deal.bids),
            upcard=values.decode_optional(deal.upcard),
            bottom=values.decode_optional(deal.bottom),
            passes=deal.passes,
            declarer=optional("declarer"),
            swapper=optional("swapper"),
            run_calls=tuple(map(values.decode_run_call, deal.run_calls)),
            shown_runs=shown,
            bella=optional("bella"),
        ),
        tuple(map(values.decode_score_line, view.sheet)),
        view.table.seat,
        values.decode_cards(view.hand),
        tuple(map(values.decode_move, view.turn.legal)),
    )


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
        case game.SevenKept() | MatchOpened():
            return None
    # `TableEvent` has fields for public facts alone, so anything else fails here, and is not sent.
    ((field, fact),) = encode_event(event).ListFields()
    return seen.TableEvent(**{field.name: fact})


def _fill_public_view(view: seen.View, before: MatchState | None, after: MatchState) -> None:
    deal, sheet = after.game.deal, after.game.sheet
    old = None if before is None else before.game.deal

    view.turn.id = after.turn_id
    if deal.turn is not None and not after.ending:
        view.turn.seat = deal.turn
    view.totals.extend(after.game.totals)
    if old is None or old.trick != deal.trick or old.leader != deal.leader:
        view.trick.CopyFrom(values.encode_trick(deal.leader, deal.trick))
    if old is None or old.tricks != deal.tricks:
        view.taken.counts.extend(deal.tricks_won(after.game.rules.seats))
        view.taken.tricks.extend([values.encode_trick(*trick) for trick in deal.tricks])
    if old is None or _deal_part(old) != _deal_part(deal):
        view.deal.CopyFrom(_encode_deal(deal))
    if before is None or before.game.sheet is not sheet:
        known = 0 if before is None else len(before.game.sheet)
        view.sheet.extend(map(values.encode_score_line, sheet[known:]))
    if before is None or before.absent != after.absent:
        view.absent.CopyFrom(seen.Absent(seats=sorted(after.absent)))
    if after.ending:
        seed = after.opened.seed.hex()
        result = match_pb2.MatchResult(ending=after.ending, places=after.game.places, seed=seed)
        view.result.CopyFrom(result)
    if before is None:
        view.table.setup.CopyFrom(after.opened.setup)
        view.table.seed_commitment = seed_commitment(after.opened.seed)


def _encode_deal(deal: Deal) -> seen.Deal:
    return seen.Deal(
        number=deal.number,
        dealer=deal.dealer,
        phase=game_pb2.Phase.ValueType(deal.phase),
        hand_size=deal.hand_size,
        trump=values.encode_suit(deal.trump),
        bids=deal.bids,
        barred_bid=barred_bid(deal),
        upcard=values.encode_card(deal.upcard),
        bottom=values.encode_card(deal.bottom),
        passes=deal.passes,
        declarer=deal.declarer,
        swapper=deal.swapper,
        run_calls=[values.encode_run_call(call) for call in deal.run_calls],
        shown_runs=values.encode_shown_runs(deal.shown_runs) if deal.shown_runs else None,
        bella=deal.bella,
    )
