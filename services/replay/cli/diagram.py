"""Draws a deal as far as it has got: the hands, then a row a seat and a column a trick."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from trickhall.cli.accounts import account_told
from trickhall.cli.naming import numbered_seats
from trickhall.cli.play.cards import card_text, cards_text, suit_text
from trickhall.cli.play.narration import run_name
from trickhall.rules import Move, MoveKind, State, cards_in, legal_moves
from trickhall.rules.engine import account_of

from .moments import Moment

LEGEND = "> led the trick, * took it"


def diagram(moment: Moment, viewer: int | None) -> RenderableType:
    """What a seat knew then, or with None all the cards."""
    state, deal = moment.state, moment.state.deal
    title = [Text(f"Deal {deal.number + 1}", "bold cyan"), Text(f"Seat {deal.dealer} deals")]
    for label, card in (("Upcard ", deal.upcard), ("Bottom ", deal.bottom)):
        if card is not None:
            title.append(Text.assemble(label, card_text(card)))
    if deal.trump is not None:
        title.append(Text.assemble("Trump ", suit_text(deal.trump)))
    seats = range(state.rules.seats) if viewer is None else [viewer]
    parts: list[RenderableType] = [Text(" · ").join(title), *(_hand(state, s) for s in seats)]
    if moment.moves:
        parts.append(_grid(moment, viewer))
    parts += _notes(state)
    for seat in seats:
        if legal := legal_moves(state, seat):
            parts.append(Text(f"Seat {seat} is to move: {', '.join(map(str, legal))}"))
    if deal.turn is not None and deal.turn not in seats:
        parts.append(Text(f"Seat {deal.turn} is to move."))
    return Group(*parts)


def is_known_to(viewer: int | None, seat: int, move: Move) -> bool:
    return move.kind is not MoveKind.KEEP or viewer in (None, seat)


def _is_scored(state: State) -> bool:
    return len(state.sheet) > state.deal.number


def _hand(state: State, seat: int) -> Text:
    if not _is_scored(state):
        return Text.assemble(f"  Seat {seat} holds ", cards_text(cards_in(state.hands[seat])))
    text = Text.assemble(f"  Seat {seat} had ", cards_text(cards_in(state.dealt.hands[seat])))
    if state.deal.declarer is not None:
        text += Text.assemble(" and drew ", cards_text(cards_in(state.dealt.draws[seat])))
    return text


def _grid(moment: Moment, viewer: int | None) -> Table:
    state, deal, seats = moment.state, moment.state.deal, moment.state.rules.seats
    has_bids, has_points = (part in state.rules.terms.score_parts for part in ("bid", "points"))
    tricks: list[tuple[int, tuple[int, ...], int | None]] = list(deal.tricks)
    if deal.trick:
        tricks.append((deal.leader, deal.trick, None))
    results = ["Points" if has_points else "Took", "Score"] * _is_scored(state)

    grid = Table(box=None, padding=(0, 0, 0, 1), header_style="dim")
    grid.add_column("", no_wrap=True)
    grid.add_column("Bid" if has_bids else "Said", justify="right" if has_bids else "left")
    for number in range(len(tricks)):
        grid.add_column(f"{number + 1:3} ", no_wrap=True)
    for heading in results:
        grid.add_column(heading, justify="right", no_wrap=True)
    for seat in range(seats):
        said = [
            str(move).removeprefix("bid ")
            for mover, move in moment.moves
            if mover == seat and move.kind is not MoveKind.CARD and is_known_to(viewer, seat, move)
        ]
        cells = [Text(f" Seat {seat}"), Text(", ".join(said))]
        for leader, cards, winner in tricks:
            played = cards[(seat - leader) % seats :][:1]
            mark = ("*" if seat == winner else " ", "green")
            cells.append(Text.assemble(">" if seat == leader else " ", cards_text(played), mark))
        if results:
            score = state.sheet[-1].seats[seat]
            made = score.points if has_points else score.tricks
            cells += [Text(str(made)), Text(f"{score.change:+}" if score.change else "0")]
        grid.add_row(*cells)
    return grid


def _notes(state: State) -> Iterator[Text]:
    deal = state.deal
    for call in deal.run_calls:
        yield Text(f"  Seat {call.seat} called a {run_name(call)}.")
    if shown := deal.shown_runs:
        runs = Text(" and ").join(cards_text(cards_in(run)) for run in shown.runs)
        yield Text.assemble(f"  Seat {shown.seat} showed ", runs, f" for {shown.points}.")
    if deal.bella is not None:
        yield Text(f"  Seat {deal.bella} called bella.")
    if _is_scored(state):
        names = numbered_seats(state.rules)
        told = account_told(state.rules, state.sheet[-1], account_of(state), names)
        yield from (Text(f"  {words}") for words in told)
