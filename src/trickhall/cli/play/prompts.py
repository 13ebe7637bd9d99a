"""What the player is asked, and why an answer was refused."""

from collections.abc import Iterator

from rich.text import Text

from trickhall.games.cards import suit_of
from trickhall.games.moves import Duty
from trickhall.rules import Move, MoveKind, Phase
from trickhall.wire.refusal import Refusal

from .cards import SUIT_NAMES, card_text, cards_text, suit_text
from .position import Position
from .reading import as_typed, menu
from .typed import as_sentence

_NO_PASS: dict[int, str] = {
    Duty.CHOOSE_AS_FORCED_DEALER: "You may not pass: at this table the dealer must choose.",
    Duty.CHOOSE_AFTER_VOID_DEALS: "You may not pass: after two void deals the dealer must choose.",
}


def question(position: Position, *, list_cards: bool = False) -> Text:
    """The decision that is the player's to make."""
    offered, upcard = menu(position), position.deal.upcard or 0
    choices = Text("  ").join(
        Text.assemble((f"{number})", "cyan"), " ", _label(move))
        for number, move in enumerate(offered, 1)
    )
    match position.deal.phase:
        case Phase.BIDDING:
            bids = ", ".join(str(move.value) for move in offered)
            return Text.assemble("Bid how many tricks? ", (bids, "cyan"))
        case Phase.FIRST_ROUND:
            return Text.assemble("Take ", suit_text(suit_of(upcard)), " as trump? ", choices)
        case Phase.SECOND_ROUND:
            return Text.assemble("Trump? ", choices)
        case Phase.SEVEN:
            return Text.assemble("Swap your trump seven for ", card_text(upcard), "? ", choices)
    verb = "Play a card" if position.deal.trick else "Lead a card"
    return Text.assemble(f"{verb}: ", choices) if list_cards else Text(f"{verb}.")


def advice(position: Position) -> Text:
    """What the player should know before answering. It may be empty."""
    if position.view.deal.HasField("barred_bid"):
        return Text(_barred(position))
    if no_pass := _no_pass(position):
        return Text(no_pass)
    offered = menu(position)
    calls = ["your runs with any card"] * any(move.runs for move in offered)
    if bella := [as_typed(move) for move in offered if move.bella]:
        calls.append(f"bella with {' or '.join(bella)}")
    return Text(f"You call {', and '.join(calls)}; add “quiet” not to." if calls else "")


def waiting_for(position: Position) -> str:
    if position.deal.turn is None:
        return "Whoever holds the trump seven may swap it for the upcard."
    if position.deal.turn == position.seat:
        return "Waiting for the table…"
    return f"Waiting for {position.names[position.deal.turn]}…"


def situation(position: Position) -> Iterator[Text]:
    """What the screen would show at a glance, for those who read line by line."""
    deal, names = position.deal, position.names
    facts = Text()
    if deal.trump is not None:
        facts += Text.assemble("Trump: ", suit_text(deal.trump), ". ")
    elif deal.upcard is not None:
        facts += Text.assemble("Upcard: ", card_text(deal.upcard), ". ")
    if deal.bottom is not None and not deal.tricks:
        facts += Text.assemble("Bottom card: ", card_text(deal.bottom), ". ")
    won, playing = position.view.taken.counts, deal.phase is Phase.PLAY
    if bids := position.bids():
        each = [f"{names[s]} {f'{won[s]} of ' * playing}{bid}" for s, bid in bids.items()]
        facts.append(f"{'Tricks' if playing else 'Bids'}: {', '.join(each)}. ")
    if deal.trick:
        facts += Text.assemble("On the table: ", cards_text(deal.trick), ".")
    facts.rstrip()
    if facts:
        yield facts
    if position.hand:
        yield Text.assemble("Your hand: ", cards_text(position.hand))


def explain(refusal: Refusal, move: Move, position: Position) -> str:
    """Why the server refused a move that was made in this position."""
    deal = position.deal
    allowed = ", ".join(map(as_typed, menu(position)))
    match refusal.reason:
        case "STALE_TURN":
            return "Too late: that turn has passed."
        case "CARD_NOT_HELD":
            return f"You do not hold {as_typed(move)}."
        case "MUST_FOLLOW_SUIT":
            return f"You must follow {SUIT_NAMES[deal.led]}: {allowed}."
        case "MUST_TRUMP":
            return f"You have no {SUIT_NAMES[deal.led]}, so you must play a trump: {allowed}."
        case "MUST_OVERTRUMP":
            return f"You must beat the highest trump in the trick: {allowed}."
        case "BID_FORBIDDEN":
            return _barred(position)
        case "DEALER_MUST_CHOOSE":
            return f"{_no_pass(position)} Name one of: {allowed}."
        case "WRONG_PHASE" if deal.phase is Phase.FIRST_ROUND and move.kind is MoveKind.TRUMP:
            return "Another suit may be named only after everyone has passed."
    return f"{as_sentence(refusal)} You may: {allowed}."


def _barred(position: Position) -> str:
    barred, size = position.view.deal.barred_bid, position.deal.hand_size
    dealer = position.names[position.deal.dealer]
    return f"{dealer} dealt, so may not bid {barred}: the bids must not add up to {size}."


def _no_pass(position: Position) -> str:
    duties = position.view.turn.duties if position.legal else ()
    return "".join(_NO_PASS.get(duty, "") for duty in duties)


def _label(move: Move) -> Text:
    if move.kind is MoveKind.TRUMP:
        return suit_text(move.value)
    return card_text(move.value) if move.kind is MoveKind.CARD else Text(as_typed(move))
