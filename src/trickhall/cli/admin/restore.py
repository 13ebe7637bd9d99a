"""`trickhall admin restore`."""

import argparse
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from trickhall.cli.backups import dumps
from trickhall.cli.backups.database import (
    Database,
    Session,
    add_database_argument,
    chosen_database,
)
from trickhall.cli.backups.finishing import Finisher
from trickhall.cli.backups.journal import ACCOUNTS, JOURNAL, Journal, News, Note, read_journal
from trickhall.cli.backups.replacing import owners_of_schemas, replace_data, services_aside
from trickhall.cli.backups.rulings import Ruling, read_rulings
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.errors import TrickhallError
from trickhall.runtime.restoring import CLOSED

from .common import AUDITED_SERVICES

say = partial(print, flush=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The services may be running: they keep players out until it is done. Deletions, bans and "
        "sign-outs since the backup are repeated from the database, and from the journal and the "
        "other backups beside FILE."
    )
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=lambda text: Path(text).expanduser().absolute(),
        metavar="FILE",
        help="a backup; without one, it finishes a restore whose data is in place already",
    )
    add("--yes", action="store_true", help="go ahead, and abort every match in progress")
    add(
        "--journal",
        action="append",
        default=[],
        type=lambda text: Path(text).expanduser(),
        metavar="FILE",
        help="another journal to repeat from; may be given several times",
    )
    add("--no-undo", action="store_true", help="do not back up the present data first")
    add_database_argument(parser)
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    data = DataFolder.default()
    is_local = args.address in (None, data.address())
    if args.file is not None and args.database_url is None and not is_local:
        raise TrickhallError(f"to restore the server at {args.address}, give --database-url")
    # Where what is known goes before the data is replaced, so that a second try finds it.
    homes = [data.backups] if is_local else []
    if args.file is not None and args.database_url is not None:
        homes.append(args.file.parent)
    folders = {*homes, *([args.file.parent] if args.file else [])}
    journals = [path / JOURNAL if path.is_dir() else path for path in args.journal]
    journals += [folder / JOURNAL for folder in folders if (folder / JOURNAL).exists()]
    notes = {note for path in journals for note in read_journal(path)}

    if args.file is None:
        return await _finish_only(args, notes, has_journal=bool(journals))
    taken = await dumps.check_dump(args.file)
    if not args.yes:
        whose = Database(args.database_url) if args.database_url else data.path
        raise TrickhallError(
            f"this replaces everything in {whose} with the backup of {taken}, and aborts every "
            "match in progress; add --yes to go ahead"
        )
    for path in {path for folder in folders for path in folder.glob(f"*{dumps.SUFFIX}")}:
        notes.update(Note(ACCOUNTS, entry) for entry in await dumps.accounts_feed_in(path))

    if args.database_url is None and not data.is_in_use():
        await _replace(args, data, notes, homes, taken)
        return say("Start `trickhall up`. It finishes the restore, and then lets players in.")
    async with _finisher(args) as finisher:
        rulings = await _replace(args, data, notes, homes, taken)
        try:
            await finisher.wait_for_services()
            await finisher.finish(notes, rulings)
        except TrickhallError as error:
            raise TrickhallError(
                f"{error}\nThe data is restored, and players are kept out. Once the services run, "
                f"finish with: trickhall admin restore --yes --journal {homes[-1] / JOURNAL}"
            ) from None


async def _finish_only(args: argparse.Namespace, notes: set[Note], *, has_journal: bool) -> None:
    if not args.yes:
        raise TrickhallError(
            "this aborts every match in progress, and is for just after a backup has been "
            "restored; add --yes to go ahead"
        )
    async with _finisher(args) as finisher:
        if not has_journal and await finisher.closed_services():
            raise TrickhallError("give --journal, with the journal that is beside the backup")
        if not has_journal:
            say("No journal was given, so deletions and bans since the backup stay undone.")
        await finisher.finish(notes)


async def _replace(
    args: argparse.Namespace, data: DataFolder, notes: set[Note], homes: list[Path], taken: str
) -> dict[str, Ruling]:
    async with chosen_database(args.database_url, data) as database, database.connect() as session:
        owners = await owners_of_schemas(session)
        journals = [Journal(home) for home in homes]
        await _write(journals, notes)
        async with services_aside(session):
            say("Players are kept out.")
            notes.update(await _last_news(database))
            rulings = await read_rulings(database, notes)
            await _write(journals, notes)
            if not args.no_undo and await _is_worth_keeping(session):
                await _keep_for_undoing(database, homes[-1] / dumps.dump_name("before-restore"))
            await replace_data(database, args.file, owners)
    say(f"Restored the backup of {taken}.")
    return rulings


async def _write(journals: Collection[Journal], notes: Collection[Note]) -> None:
    in_order = sorted(notes, key=lambda note: note.message().at.ToNanoseconds())
    for journal in journals:
        await journal.add(in_order)


async def _last_news(database: Database) -> list[Note]:
    """Damage is the usual reason for a restore, so neither this nor the undoing may prevent it."""
    try:
        async with database.connect() as session:
            return await News(session).read()
    except TrickhallError as error:
        say(f"Only the files can tell what happened since the backup, as {error}")
        return []


async def _keep_for_undoing(database: Database, path: Path) -> None:
    try:
        await dumps.write_dump(database, path)
    except TrickhallError as error:
        say(f"The present data cannot be kept: {error}")
    else:
        say(f"Kept the present data in {path}")


async def _is_worth_keeping(session: Session) -> bool:
    has_data = await dumps.has_table(session, dumps.LOBBY, "migrations")
    return has_data and not await dumps.has_table(session, dumps.LOBBY, CLOSED)


@asynccontextmanager
async def _finisher(args: argparse.Namespace) -> AsyncIterator[Finisher]:
    async with AsyncExitStack() as stack:
        connections = {
            service: await stack.enter_async_context(staff_connection(args, service))
            for service in AUDITED_SERVICES
        }
        yield Finisher(connections, say)
