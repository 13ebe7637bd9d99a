"""`trickhall admin stage`: a match with a record's cards, for trying out a client."""

import argparse
from itertools import islice
from typing import Any

from trickhall.api.game.v1.match_pb2 import BotLevel, TableSettings
from trickhall.api.lobby.v1.admin_pb2 import StageMatchRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.cli.options import duration, number
from trickhall.cli.players import find_player
from trickhall.cli.record_files import opened_records
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.cli.text import printable
from trickhall.errors import TrickhallError
from trickhall.rules import Move, deal_count
from trickhall.rules.records import MalformedRecord, judge_record
from trickhall.rules.records.parsing import RecordedDeal, parse_record
from trickhall.rules.records.reading import read_entries
from trickhall.wire.events import encode_dealt_cards
from trickhall.wire.setup import DURATIONS, MAX_STAGED_DEALS, completed_deal
from trickhall.wire.values import encode_move, encode_rules

ALL = "all"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="one match record; - is standard input")
    add("players", nargs="+", metavar="PLAYER", type=printable, help="a name or a player id")
    add(
        "--seats",
        type=lambda text: [number(int, 0)(seat) for seat in text.split(",")],
        metavar="N,N",
        help="where the players sit (default: 0, 1 and so on); bots take the other seats",
    )
    add(
        "--moves",
        type=lambda text: ALL if text.strip().lower() == ALL else number(int, 0)(text),
        default=0,
        metavar="N|all",
        help="begin after this many of the record's moves (default: 0)",
    )
    add(
        "--level",
        type=str.lower,
        choices=("easy", "normal", "expert", "master"),
        default="normal",
        help="the bots' level (default: normal)",
    )
    for option, setting, default, meaning in (
        ("--clock", "turn_clock", 600, "time for a move, with two people or more"),
        ("--seven-window", "seven_window", 3, "how long the seven is on offer"),
        ("--pace", "bot_pace", 0.8, "how long a bot seems to think"),
    ):
        least, _, greatest = DURATIONS[setting]
        add(
            option,
            dest=setting,
            type=number(float, least / 1000, greatest / 1000),
            default=default,
            metavar="SECONDS",
            help=f"{meaning} (default: {default})",
        )
    add("--spectators", action="store_true", help="let other players watch")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    request = _request(args)
    async with staff_connection(args) as connection:
        request.player_ids[:] = [
            named and (await find_player(connection, named)).player_id
            for named in request.player_ids
        ]
        print((await LobbyAdminServiceStub(connection.channel).StageMatch(request)).setup.match_id)


def _request(args: argparse.Namespace) -> StageMatchRequest:
    record = _only_record(args.file)
    start, deals = parse_record(record)
    rules, dealer = start.rules, start.deal.dealer
    most = deal_count(rules) or MAX_STAGED_DEALS
    if not 0 < len(deals) <= most:
        raise TrickhallError(f"the record needs 1 to {most} deals, not {len(deals)}")
    cards = [
        completed_deal(rules, index, (dealer + index) % rules.seats, deal.cards)
        for index, deal in enumerate(deals)
    ]
    durations = {name: duration(getattr(args, name)) for name in DURATIONS}
    return StageMatchRequest(
        rules=encode_rules(rules),
        settings=TableSettings(allow_spectators=args.spectators, **durations),
        player_ids=_by_seat(
            args.players, args.seats or list(range(len(args.players))), rules.seats
        ),
        bot_level=BotLevel.Value(f"BOT_LEVEL_{args.level.upper()}"),
        first_dealer=dealer,
        staged_deals=map(encode_dealt_cards, cards),
        staged_moves=map(encode_move, _first_moves(record, deals, args.moves)),
    )


def _only_record(path: str) -> Any:
    with opened_records(path) as stream:
        entries = list(islice(read_entries(stream), 2))
    if problem := next((entry for entry in entries if entry.problem), None):
        raise MalformedRecord(f"line {problem.line}: {problem.problem}")
    if len(entries) != 1:
        raise TrickhallError(f"the file must hold one record, not {'several' if entries else 0}")
    return entries[0].value


def _by_seat(players: list[str], chosen: list[int], seats: int) -> list[str]:
    if len(players) > seats or max(chosen) >= seats:
        raise TrickhallError(f"the record has {seats} seats, numbered from 0")
    if not len(players) == len(chosen) == len(set(chosen)):
        raise TrickhallError("--seats needs a different seat for each player")
    seated = dict(zip(chosen, players, strict=True))
    return [seated.get(seat, "") for seat in range(seats)]


def _first_moves(record: Any, deals: list[RecordedDeal], wanted: int | str) -> list[Move]:
    """Only these are judged, so the deals after them may be bare cards."""
    moves = [move for deal in deals for move in deal.moves]
    count = left = wanted if isinstance(wanted, int) else len(moves)
    if count > len(moves):
        raise TrickhallError(f"--moves is {count}, but the record has only {len(moves)}")
    played = []
    for raw, deal in zip(record["deals"], deals, strict=True):
        if left > 0:
            played.append(raw | {"moves": raw.get("moves", [])[:left]})
            left -= len(deal.moves)
    if bad := judge_record(record | {"deals": played}).bad_move:
        raise MalformedRecord(f"{bad.move} is illegal: {bad.reason.value}", bad.deal, bad.position)
    return moves[:count]
