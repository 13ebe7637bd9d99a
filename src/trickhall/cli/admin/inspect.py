"""`trickhall admin inspect`."""

import argparse

from trickhall.api.game.v1.game_pb2 import Phase
from trickhall.api.game.v1.match_pb2 import BotLevel
from trickhall.api.table.v1.admin_pb2 import InspectMatchRequest
from trickhall.api.table.v1.view_pb2 import View
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.text import print_json
from trickhall.client.notation import card_text
from trickhall.wire.words import result_in_words

from . import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help="its id")
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    async with common.table_admin(args) as admin:
        match = await admin.InspectMatch(InspectMatchRequest(match_id=args.match))
    if args.json:
        print_json(as_dict(match))
        return
    view, setup = match.view, match.view.table.setup
    print_columns(
        [
            ("Match", setup.match_id),
            ("Game", ", ".join(common.game_and_mode(setup))),
            ("State", _state(view)),
            ("Trick", " ".join(map(card_text, view.trick.cards)) or "-"),
            ("Version", match.version),
            ("Owner", match.owner or "-"),
        ]
    )
    print()
    seats = (_seat(view, seat) for seat in range(len(setup.seats)))
    print_columns([("Seat", "Player", "Total", ""), *seats])


def _state(view: View) -> str:
    if view.HasField("result"):
        result = result_in_words(view.result)
        return f"{result['ending']} ({result['reason']}), places {result['places'] or '-'}"
    return f"deal {view.deal.number + 1}, {_word(Phase.Name(view.deal.phase))}"


def _seat(view: View, seat: int) -> tuple[object, ...]:
    occupant = view.table.setup.seats[seat]
    notes = {
        "to move": view.turn.HasField("seat") and view.turn.seat == seat,
        "away": seat in view.absent.seats,
    }
    who = occupant.player_id or f"{_word(BotLevel.Name(occupant.bot))} bot"
    return seat, who, view.totals[seat], ", ".join(note for note, holds in notes.items() if holds)


def _word(enum_name: str) -> str:
    return enum_name.rpartition("_")[2].lower()
