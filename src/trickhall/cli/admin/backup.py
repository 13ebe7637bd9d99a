"""`trickhall admin backup`."""

import argparse
import asyncio
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from trickhall.cli.backups.database import Database, add_database_argument, chosen_database
from trickhall.cli.backups.dumps import back_up, check_readable, dump_name
from trickhall.cli.backups.journal import Journal, News
from trickhall.cli.backups.keeping import KEPT, Keeper
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.local.programs import PG_DUMP, require
from trickhall.cli.options import number
from trickhall.errors import TrickhallError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Play goes on. The file `journal` beside the backup is brought up to date too."
    add = parser.add_argument
    add(
        "place",
        nargs="?",
        type=Path,
        metavar="FILE_OR_FOLDER",
        help="a new NAME.dump, or a folder (default: backups/ in the data folder)",
    )
    add(
        "--follow",
        action="store_true",
        help="go on until stopped: write the journal each second, and a backup each day",
    )
    add(
        "--keep",
        type=number(int, 0),
        metavar="N",
        help=f"the daily backups that --follow keeps (default: {KEPT})",
    )
    add_database_argument(parser)


async def run(args: argparse.Namespace) -> None:
    data = DataFolder.default()
    place: Path = (args.place or data.backups).expanduser().absolute()
    is_file = bool(place.suffix) and not place.is_dir()
    if args.database_url is None and not data.postgres.exists():
        raise TrickhallError(f"{data.path} holds no database; give --database-url")
    if args.follow and (is_file or args.database_url is None):
        raise TrickhallError("--follow needs a folder and --database-url; `up` does it by itself")
    if args.keep is not None and not args.follow:
        raise TrickhallError("--keep goes with --follow")
    require([PG_DUMP])

    async with chosen_database(args.database_url, data) as database:
        if args.follow:
            await _follow(database, place, KEPT if args.keep is None else args.keep)
            return
        path = place if is_file else place / dump_name("trickhall")
        journal = Journal(path.parent)
        async with database.connect() as session:
            await check_readable(session)
            await journal.add(await News(session).read())
        await back_up(database, path)
    print(f"Backed up {database} to {path} ({path.stat().st_size / 1e6:,.1f} MB).")
    print(f"Keep {journal.path} with it.")


async def _follow(database: Database, folder: Path, kept: int) -> None:
    async with database.connect() as session:
        await check_readable(session)
    report = partial(print, "trickhall:", file=sys.stderr, flush=True)
    keeping = asyncio.create_task(Keeper(database, folder, kept, report).run())
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, keeping.cancel)
    print(f"Keeping the journal and {kept} daily backups of {database} in {folder}.", flush=True)
    with suppress(asyncio.CancelledError):
        await keeping
