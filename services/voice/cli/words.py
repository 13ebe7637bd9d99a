"""`trickhall admin words`."""

import argparse
from pathlib import Path

from trickhall.api.voice.v1.admin_pb2 import ChangeWordsRequest, ListWordsRequest
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.cli.text import printable
from trickhall.errors import TrickhallError

from ..words import checked_entry

ENTRIES_PER_CALL = 250
"""As many of the longest as fit into a request."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "An entry is a whole word or phrase, whatever its case and accents. With * at its start "
        "or end, the word may go on at that side. With no option, the entries are listed."
    )
    add = parser.add_argument
    for option in ("--add", "--remove"):
        add(option, nargs="+", action="extend", default=[], type=printable, metavar="ENTRY")
    add("--add-from", type=Path, metavar="FILE", help="UTF-8 text with one entry a line")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    added = [*args.add, *(_lines(args.add_from) if args.add_from else ())]
    changes = {
        "remove": list(map(checked_entry, args.remove)),
        "add": list(map(checked_entry, added)),
    }
    async with staff_connection(args) as connection:
        voice = VoiceAdminServiceStub(connection.channel)
        for change, entries in changes.items():
            for start in range(0, len(entries), ENTRIES_PER_CALL):
                part = {change: entries[start : start + ENTRIES_PER_CALL]}
                await voice.ChangeWords(ChangeWordsRequest(**part))
        words = (await voice.ListWords(ListWordsRequest())).words
    if args.add or args.remove or args.add_from:
        print(f"the filter has {len(words):,} {'entry' if len(words) == 1 else 'entries'}")
    else:
        for word in words:
            print(printable(word))


def _lines(path: Path) -> list[str]:
    try:
        text = path.expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise TrickhallError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TrickhallError(f"{path} is not UTF-8 text; save it as that") from None
    return [line for line in text.splitlines() if line.strip()]
