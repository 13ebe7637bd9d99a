"""`trickhall admin chat-ban`."""

import argparse
import sys

from trickhall.api.lobby.v1.moderation_pb2 import Measure
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_MUTE, Sanction
from trickhall.api.voice.v1 import admin_pb2 as pb
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.api.voice.v1.chat_pb2 import ChatBan
from trickhall.cli.admin import common
from trickhall.cli.admin.sanctions import add_reason_argument, add_uphold_argument, impose, lift
from trickhall.cli.options import duration, number
from trickhall.cli.players import find_player, names_of
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.server import staff_connection
from trickhall.cli.text import print_json, printable
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "player",
        nargs="?",
        type=printable,
        help="a name or a player id; without one, list the bans",
    )
    add_reason_argument(parser)
    add_uphold_argument(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    hours = number(float, 0.001, 87_600)
    add("--hours", type=hours, metavar="H", help="how long it lasts (default: until it is lifted)")
    add("--lift", action="store_true", help="let the player talk again")
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    if args.player is None and (args.lift or args.hours or args.reason or args.uphold):
        raise TrickhallError("name the player")
    if args.lift and args.uphold:
        raise TrickhallError("--uphold does not go with --lift")
    async with staff_connection(args) as connection:
        if args.player is None:
            await _list(connection, as_json=args.json)
            return
        voice = VoiceAdminServiceStub(connection.channel)
        player = await find_player(connection, args.player)
        who = f"{printable(player.name)} ({player.player_id})"
        if args.lift:
            await lift(connection, player.player_id, SANCTION_KIND_MUTE, args.reason)
            # Voice may have one that the lobby never knew of.
            if (await voice.ListChatBans(pb.ListChatBansRequest(player_id=player.player_id))).bans:
                await voice.LiftChatBan(pb.LiftChatBanRequest(player_id=player.player_id))
            print(f"{who} may talk again")
        else:
            term = args.hours and duration(args.hours * 3600)
            measure = Measure(kind=SANCTION_KIND_MUTE, duration=term)
            mute = await impose(connection, player.player_id, measure, args.reason, args.uphold)
            note = "; voice has yet to hear of it" * mute.pending
            print(f"barred {who} from text and voice until {_end_of(mute.sanction)}{note}")


async def _list(connection: Connection, *, as_json: bool) -> None:
    voice = VoiceAdminServiceStub(connection.channel)
    bans = (await voice.ListChatBans(pb.ListChatBansRequest())).bans
    if as_json:
        for ban in bans:
            print_json(as_dict(ban))
    elif bans:
        names = await names_of(connection, (ban.player_id for ban in bans))
        rows = [(names[ban.player_id], ban.player_id, _end_of(ban), ban.reason) for ban in bans]
        print_columns([("Player", "Id", "Until", "Reason"), *rows])
    else:
        print("Nobody is barred from chat.", file=sys.stderr)


def _end_of(ban: ChatBan | Sanction) -> str:
    return f"{common.moment(ban.until)} UTC" if ban.HasField("until") else "lifted"
