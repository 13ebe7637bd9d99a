"""Draws a position: the table from the viewer's seat, the scores beside it, and the hand."""

from collections.abc import Sequence

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from trickhall.cli.naming import describe_game, differences
from trickhall.cli.sheet import score_sheet
from trickhall.games.cards import suit_of
from trickhall.rules import Card, Game, Move, MoveKind, Phase, Trick

from .cards import (
    CARD_WIDTH,
    CHOSEN_PAPER,
    DULL_PAPER,
    PAPER,
    card_face,
    card_text,
    cards_text,
    suit_text,
)
from .narration import run_name
from .position import Position

FELT, RIM = "grey93 on dark_green", "grey93 on grey19"
QUIET, CALLED = "grey70", "plum1"
FELT_WIDTH, FELT_HEIGHT = 43, 10
_PLATE_WIDTH = (FELT_WIDTH - 3 * CARD_WIDTH - 5) // 2
_SHEET_FRAME_ROWS = 4
# Where the seats lie, clockwise from the viewer.
_PLACES = {2: "SN", 3: "SWE", 4: "SWNE"}


def headline(position: Position) -> Text:
    deal = position.deal
    parts = [Text(describe_game(position.rules), "bold"), Text(position.deal_title(deal.number))]
    if deal.trump is not None:
        parts.append(Text.assemble("Trump ", suit_text(deal.trump)))
    if deal.bids:
        parts.append(Text(f"{sum(deal.bids)} of {deal.hand_size} bid"))
    if position.seat is None:
        parts.append(Text("Watching"))
    # Last, since a narrow screen cuts the line short.
    if unusual := differences(position.rules):
        parts.append(Text(", ".join(unusual)))
    return Text(" · ").join(parts)


def table_and_scores(position: Position, width: int) -> RenderableType:
    room = width - FELT_WIDTH - 2
    grid = Table.grid(padding=(0, 0, 0, 1))
    grid.add_column(width=FELT_WIDTH, no_wrap=True)
    if room < 16:
        grid.add_row(_felt(position))
    else:
        grid.add_column(width=room + 1)  # With its padding.
        grid.add_row(_felt(position), _scores(position, room))
    return Group(grid, _deal_notes(position))


def sheet(position: Position, rows: int | None = None) -> Table:
    """The score sheet, or as many of its latest deals as fit in so many rows."""
    lines = position.sheet[-max(1, rows - _SHEET_FRAME_ROWS) :] if rows else position.sheet
    return score_sheet(position.rules, lines, position.names)


def hand(position: Position, offered: Sequence[Move], chosen: Move | None) -> RenderableType:
    """The cards that may be played are bright and numbered, and the one being typed stands out."""
    numbers = {move.value: n for n, move in enumerate(offered, 1) if move.kind is MoveKind.CARD}
    rows = [Text(" ", no_wrap=True) for _ in range(4)]
    for index, card in enumerate(position.hand):
        paper = DULL_PAPER if numbers and card not in numbers else PAPER
        if chosen and card in numbers and chosen.value == card:
            paper = CHOSEN_PAPER
        number = Text(str(numbers.get(card, "")).center(CARD_WIDTH), "cyan")
        starts_suit = index and suit_of(card) != suit_of(position.hand[index - 1])
        for row, part in zip(rows, [*card_face(card, paper), number], strict=True):
            row.append("  " if starts_suit else " " * bool(index)).append(part)
    return Group(*rows)


def _felt(position: Position) -> RenderableType:
    deal, places = position.deal, _PLACES[position.rules.seats]
    seats = {place: position.seat_after(position.seat or 0, n) for n, place in enumerate(places)}
    plates = {place: _plate(position, seat) for place, seat in seats.items()}
    # A finished trick stays on the table until the next card is led.
    trick = Trick(deal.leader, deal.trick, -1) if deal.trick or not deal.tricks else deal.tricks[-1]
    played = {position.seat_after(trick.leader, n): card for n, card in enumerate(trick.cards)}

    def face(place: str) -> list[Text]:
        seat = seats.get(place)
        if seat is None or seat not in played:
            return [Text()] * 3
        return card_face(played[seat], CHOSEN_PAPER if seat == trick.winner else PAPER)

    middle = face("N") + face("S")
    if deal.upcard is not None and deal.phase in (
        Phase.FIRST_ROUND,
        Phase.SECOND_ROUND,
        Phase.SEVEN,
    ):
        paper = DULL_PAPER if deal.phase is Phase.SECOND_ROUND else PAPER
        middle = [Text(), *card_face(deal.upcard, paper), Text(), Text()]
    columns = [
        ([Text(), *plates.get("W", [])], _PLATE_WIDTH + 1),
        ([Text(), *face("W")], CARD_WIDTH + 1),
        (middle, CARD_WIDTH + 1),
        ([Text(), *face("E")], CARD_WIDTH + 1),
        ([Text(), *plates.get("E", [])], _PLATE_WIDTH + 1),
    ]
    rows = [
        Text().join(
            _centred(lines[row] if row < len(lines) else Text(), width) for lines, width in columns
        )
        for row in range(6)
    ]
    rows = [*_two_rows(plates.get("N", [Text()])), *rows, *_two_rows(plates["S"])]
    return Group(*(Text.assemble(_centred(row, FELT_WIDTH), style=FELT) for row in rows))


def _plate(position: Position, seat: int) -> list[Text]:
    """A seat's name, and then a few words a line about it."""
    deal, name = position.deal, Text(position.names[seat])
    name.truncate(_PLATE_WIDTH - 2, overflow="ellipsis")
    if seat == deal.turn:
        name = Text.assemble((f"▸{name.plain} ", "bold grey0 on dark_slate_gray2"))
    else:
        name.stylize("bold")
    notes, absent = ["dealer"] * (seat == deal.dealer), position.view.absent
    if seat in absent.seats:
        notes.append("left" if seat in absent.gone_seats else "away")
    if (bid := position.bids().get(seat)) is not None:
        notes.append(f"bid {bid}")
    if seat == deal.declarer:
        notes.append("declarer")
    elif deal.declarer is None:
        passed_in_round = range(1, deal.passes % position.rules.seats + 1)
        notes += ["passed"] * any(
            position.seat_after(deal.dealer, n) == seat for n in passed_in_round
        )
    if deal.tricks or deal.phase is Phase.PLAY:
        notes.append(f"took {deal.tricks_won(position.rules.seats)[seat]}")
    return [name, *map(Text, notes)]


def _two_rows(plate: list[Text]) -> list[Text]:
    return [plate[0], Text(" · ").join(plate[1:])]


def _centred(text: Text, width: int) -> Text:
    text = text.copy()
    text.align("center", width)
    return text


def _scores(position: Position, width: int) -> RenderableType:
    """The score sheet if it fits beside the table, and otherwise each side's total."""
    whole = sheet(position, FELT_HEIGHT)
    if Console(width=1000).measure(whole).maximum <= width:
        return whole
    totals = Table(box=None, pad_edge=False, header_style="dim")
    totals.add_column(no_wrap=True, max_width=width - 13)
    totals.add_column("Last", justify="right", style="dim")
    totals.add_column("Total", justify="right", style="bold")
    for side, name in enumerate(position.side_names):
        last = f"{position.sheet[-1].seats[side].change:+}" if position.sheet else ""
        totals.add_row(Text(name), last, str(position.view.totals[side]))
    pot = position.sheet[-1].pot if position.sheet else 0
    return Group(totals, Text(f"{pot} in the pot" if pot else "", "yellow"))


def _deal_notes(position: Position) -> RenderableType:
    """The last trick, and on a second line for Deberc what has been shown and called."""
    deal, names = position.deal, position.names
    last = Text()
    if deal.tricks:
        trick = deal.tricks[-1]
        last = Text.assemble(
            (" Last trick ", QUIET),
            cards_text(trick.cards),
            (f" · {names[trick.leader]} led · {names[trick.winner]} took it", QUIET),
        )
    if position.rules.game is Game.TRICK_CALL:
        return _on_rim(last)
    notes = [_shown("Upcard", deal.upcard)] if deal.upcard is not None else []
    if deal.swapper is not None:
        notes[0].append(f" ({names[deal.swapper]} swapped)", QUIET)
    if deal.bottom is not None:
        notes.append(_shown("Bottom", deal.bottom))
    if deal.shown_runs:
        notes.append(Text(f"{names[deal.shown_runs.seat]}: runs {deal.shown_runs.points}", CALLED))
    else:
        notes += [Text(f"{names[call.seat]}: {run_name(call)}", CALLED) for call in deal.run_calls]
    if deal.bella is not None:
        notes.append(Text(f"{names[deal.bella]}: bella", CALLED))
    return Group(_on_rim(Text.assemble(" ", Text(" · ").join(notes))), _on_rim(last))


def _shown(label: str, card: Card) -> Text:
    return Text.assemble((f"{label} ", QUIET), card_text(card))


def _on_rim(text: Text) -> Text:
    return Text.assemble(text, style=RIM, justify="left", no_wrap=True, overflow="ellipsis")
