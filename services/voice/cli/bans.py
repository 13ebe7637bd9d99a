"""`trickhall admin chat-ban`."""

import argparse
import sys

from trickhall.api.voice.v1 import admin_pb2 as pb
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.api.voice.v1.chat_pb2 import ChatBan
from trickhall.cli.admin import common
from trickhall.cli.options import duration, number
from trickhall.cli.players import find_player, names_of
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
    add("--reason", default="", type=printable, help="what the player is told")
    add = parser.add_mutually_exclusive_group().add_argument
    hours = number(float, 0.001, 87_600)
    add("--hours", type=hours, metavar="H", help="how long it lasts (default: until it is lifted)")
    add("--lift", action="store_true", help="let the player talk again")
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    if args.player is None and (args.lift or args.hours or args.reason):
        raise TrickhallError("name the player")
    async with staff_connection(args) as connection:
        if args.player is None:
            await _list(connection, as_json=args.json)
            return
        voice = VoiceAdminServiceStub(connection.channel)
        player = await find_player(connection, args.player)
        who = f"{printable(player.name)} ({player.player_id})"
        if args.lift:
            await voice.LiftChatBan(pb.LiftChatBanRequest(player_id=player.player_id))
            print(f"{who} may talk again")
        else:
            request = pb.BanFromChatRequest(
                player_id=player.player_id,
                reason=args.reason,
                duration=args.hours and duration(args.hours * 3600),
            )
            ban = (await voice.BanFromChat(request)).ban
            print(f"barred {who} from text and voice until {_end_of(ban)}")


async def _list(connection: Connection, *, as_json: bool) -> None:
    voice = VoiceAdminServiceStub(connection.channel)
    bans = (await voice.ListChatBans(pb.ListChatBansRequest())).bans
    if as_json:
        for ban in bans:
            print_json(common.as_dict(ban))
    elif bans:
        names = await names_of(connection, (ban.player_id for ban in bans))
        rows = [(names[ban.player_id], ban.player_id, _end_of(ban), ban.reason) for ban in bans]
        common.print_columns([("Player", "Id", "Until", "Reason"), *rows])
    else:
        print("Nobody is barred from chat.", file=sys.stderr)


def _end_of(ban: ChatBan) -> str:
    return f"{common.moment(ban.until)} UTC" if ban.HasField("until") else "lifted"
