"""The journal, what a restore repeats from it, and which daily backups are kept."""

import asyncio
import random
from datetime import UTC, datetime, timedelta

import pytest

from harness.system import eventually
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.cli.backups.database import Database
from trickhall.cli.backups.dumps import accounts_feed_in, check_dump
from trickhall.cli.backups.journal import ACCOUNTS, Journal, Note, read_journal
from trickhall.cli.backups.keeping import Keeper, daily_dumps, is_due
from trickhall.cli.backups.missed import missed_actions, missed_entries
from trickhall.client import Client
from trickhall.errors import TrickhallError


def ban(second, player="p", banned=True):
    return AccountEntry(at={"seconds": second}, player_id=player, ban={"banned": banned})


def notes_of(*entries):
    return [Note(ACCOUNTS, entry.SerializeToString()) for entry in entries]


@pytest.mark.parametrize("seed", range(50))
def test_after_any_restores_of_any_backups_the_last_word_on_each_ban_stands(seed):
    chance, feed, journal, backups, truth = random.Random(seed), [], [], [[]], {}
    for second in range(1, 40):
        match chance.choice(["ban", "ban", "ban", "back up", "restore"]):
            case "ban":
                entry = ban(second, chance.choice("abc"), chance.random() < 0.5)
                feed.append(entry)
                journal.insert(chance.randint(0, len(journal)), entry)
                truth[entry.player_id] = entry.ban.banned
            case "back up":
                backups.append(list(feed))
            case "restore":
                feed = list(chance.choice(backups))
                feed += missed_entries(journal, feed)
                assert missed_entries(journal, feed) == []
        assert {entry.player_id: entry.ban.banned for entry in feed} == truth


def test_a_password_set_after_an_earlier_restore_is_not_taken_away_again():
    changed = AccountEntry(at={"seconds": 5}, sequence=9, way_in_ended={"way_in_id": "password"})
    repeated = AccountEntry(at={"seconds": 5}, sequence=4, way_in_ended={"way_in_id": "password"})
    assert missed_entries([changed, repeated], []) == [repeated]
    assert missed_entries([changed, repeated], [repeated]) == []


def test_a_chat_ban_that_was_lifted_is_not_repeated():
    def action(second, name, request):
        return AuditRecord(at={"seconds": second}, action=name, request=request)

    banned = action(1, "BanFromChat", 'player_id: "AB" duration { seconds: 60 }')
    lifted = action(2, "LiftChatBan", 'player_id: "ab"')
    assert missed_actions([lifted, banned], []) == [lifted]


async def test_a_journal_cut_at_any_byte_loses_no_whole_line_and_goes_on(tmp_path):
    first, second, third = notes_of(ban(1), ban(2), ban(3))
    await Journal(tmp_path).add([first, second, first])
    path = tmp_path / "journal"
    whole = path.read_bytes()
    assert path.stat().st_mode & 0o077 == 0
    for length in range(whole.index(b"\n"), len(whole) + 1):
        path.write_bytes(whole[:length])
        await Journal(tmp_path).add([third])
        kept = [first, second] if length >= len(whole) - 1 else [first]
        assert list(read_journal(path)) == [*kept, third]


def test_a_journal_saved_on_windows_is_the_same(tmp_path):
    notes = notes_of(ban(1), ban(2))
    text = "\n".join(note.line() for note in notes)
    (tmp_path / "journal").write_text(text, "utf-8-sig", newline="\r\n")
    assert list(read_journal(tmp_path / "journal")) == notes


async def test_a_damaged_line_is_named_to_a_restore_and_stops_no_server(tmp_path):
    first, second = notes_of(ban(1), ban(2))
    (tmp_path / "journal").write_text(first.line() + second.line().replace(" EgII", " EgIJ"))
    with pytest.raises(TrickhallError, match=r"line 2 of .* is damaged"):
        list(read_journal(tmp_path / "journal"))
    await Journal(tmp_path).add([first, second])
    assert list(read_journal(tmp_path / "journal", strict=False)) == [first, second]


@pytest.mark.parametrize(("hours", "due"), [(23, False), (25, True), (-24 * 365, True)])
def test_a_backup_is_due_a_day_after_the_last(hours, due):
    now = datetime.now(UTC)
    assert is_due([now - timedelta(hours=hours)], now) is due


async def test_only_the_oldest_daily_backups_are_deleted(system, tmp_path):
    old = [f"daily-2020-01-0{day}-120000.dump" for day in (1, 2, 3)]
    for name in [*old, "daily-mine.dump", f"{old[0]}.7.part"]:
        (tmp_path / name).write_text("not a dump")
    async with Client(system.address) as client:
        await client.sign_in_as_guest()
        player_id = client.player_id
        await client.delete_account()

    told, journal = [], tmp_path / "journal"
    keeping = asyncio.create_task(
        Keeper(Database(system.database_url), tmp_path, 2, told.append).run()
    )
    await eventually(lambda: told or (journal.exists() and not (tmp_path / old[0]).exists()))
    keeping.cancel()
    await asyncio.wait([keeping])

    assert told == []
    newest = list(daily_dumps(tmp_path.iterdir()).values())[-1]
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {old[2], newest.name, "daily-mine.dump", "journal"}
    assert f"deleted:{player_id}" in journal.read_text()
    assert any(player_id.encode() in entry for entry in await accounts_feed_in(newest))
    assert await accounts_feed_in(tmp_path / old[2]) == []
    with pytest.raises(TrickhallError, match="is not a whole backup"):
        await check_dump(tmp_path / old[2])


def test_the_password_is_on_no_command_line():
    database = Database("postgresql://me:p%40ss@127.0.0.1:1,127.0.0.1:2/db?sslmode=disable")
    with database.start_tool("psql", "--version") as tool:
        assert "postgresql://me@127.0.0.1:1,127.0.0.1:2/db?sslmode=disable" in tool.args
    assert str(database) == "127.0.0.1:1,127.0.0.1:2/db"
