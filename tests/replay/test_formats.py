import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from google.protobuf import json_format

from harness.past_matches import past_match
from tests.replay.support import SHORT
from trickhall.api.events.v1.events_pb2 import MatchLog
from trickhall.api.game.v1 import facts_pb2, match_pb2
from trickhall.api.replay.v1.replay_pb2 import ExportedEvent
from trickhall.bots import Level
from trickhall.errors import TrickhallError
from trickhall.matches.results import summary_of
from trickhall.matches.state import states_of
from trickhall.rules import Game, Rules
from trickhall.rules.records import judge_record, record_of
from trickhall.services.replay.cli.sources import read_file
from trickhall.services.replay.formats.output import FORMATS, open_output
from trickhall.services.replay.formats.records import record_for
from trickhall.services.replay.formats.tables import SCHEMAS
from trickhall.services.replay.formats.transcript import match_of
from trickhall.services.replay.simulation import simulated_match
from trickhall.services.replay.verification import first_difference
from trickhall.wire.events import decode_event, timestamp
from trickhall.wire.packing import unpack_log
from trickhall.wire.sealing import seal_on

ROOT = Path(__file__).parents[2]
TABLES = [Rules(Game.TRICK_CALL, seats) for seats in (2, 3, 4)] + [
    SHORT,
    Rules(Game.DEBERC, 3, forced_dealer=True),
    Rules(Game.DEBERC, 4),
    Rules(Game.DEBERC, 4, 0, partners=False, always_overtrump=True),
    Rules(Game.TRICK_CALL, 3, most_cards=3, deals="down_up", trump="rotating", scoring="classic"),
    Rules(Game.DEBERC, 4, 301, upcard_to="declarer", winner_takes_all=True, ski_penalty=0),
]


@pytest.fixture(scope="module")
def matches():
    return [match_of(past_match(rules, number=n).log) for n, rules in enumerate(TABLES * 2)]


def write(path, format_name, matches, overwrite=False):
    with open_output(path, format_name, {}, overwrite=overwrite) as output:
        output.write(matches, "")


def rows(folder, table):
    return pq.read_table(folder / f"{table}.parquet").to_pylist()


def contents(path):
    if path.is_dir():
        return [rows(path, table) for table in SCHEMAS]
    return path.read_bytes()


def test_the_quick_transcript_agrees_with_a_full_replay(matches):
    for match in matches:
        *_, last = states_of(match.log.commits)
        events = [decode_event(event) for commit in match.log.commits for event in commit.events]
        record = record_for(match)
        assert record_of(last.game.rules, events).items() <= record.items()
        assert judge_record(record).state == last.game
        assert match.summary == summary_of(last)


@pytest.mark.parametrize("format_name", FORMATS)
def test_each_format_reads_back_as_the_same_records_and_verifies(matches, format_name, tmp_path):
    write(tmp_path / "out", format_name, matches)
    for found, match in zip(read_file(str(tmp_path / "out")), matches, strict=True):
        expected = record_for(match)
        for name in ("started_at", "ended_at"):
            moment = timestamp(0)
            moment.FromJsonString(found.record.pop(name))
            assert moment.ToJsonString() == expected.pop(name)
        assert found.record == expected
        assert first_difference(found.record, found.log) is None


def test_parquet_has_a_column_for_each_house_rule_of_the_matchs_game(matches, tmp_path):
    write(tmp_path / "out", "parquet", matches[: len(TABLES)])
    usual, *_, call, deberc = rows(tmp_path / "out", "matches")
    columns = ("deals", "rule_deals", "rule_trump", "hook", "target", "upcard_to")
    assert [usual[name] for name in columns] == [8, "up", "hearts", True, None, None]
    assert [call[name] for name in columns] == [5, "down_up", "rotating", True, None, None]
    assert [deberc[name] for name in columns[1:]] == [None, None, None, 301, "declarer"]


def test_tables_golden_logs_export_and_verify(tmp_path):
    stored = (unpack_log(p.read_bytes()) for p in (ROOT / "tests/table/log/golden").glob("*.log"))
    logs = [log for log in stored if not seal_on(log)]
    assert logs
    for format_name in FORMATS:
        write(tmp_path / format_name, format_name, list(map(match_of, logs)))
        found = read_file(str(tmp_path / format_name))
        assert [first_difference(f.record, f.log) for f in found] == [None] * len(logs)


def test_event_lines_are_protobufs_own_json(matches, tmp_path):
    match = matches[3]
    write(tmp_path / "out", "events", [match])
    expected = [
        ExportedEvent(
            match_id=match.summary.setup.match_id,
            version=commit.version,
            at=commit.at,
            actor=commit.actor,
            event=event,
        )
        for commit in match.log.commits
        for event in commit.events
    ]
    assert [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()] == [
        json_format.MessageToDict(line, always_print_fields_with_no_presence=True)
        for line in expected
    ]


def test_the_tables_agree_with_each_other(matches, tmp_path):
    write(tmp_path, "parquet", matches)
    moves = {}
    for move in rows(tmp_path, "moves"):
        moves.setdefault((move["match_id"], move["deal"], move["seat"]), []).append(move)
    for deal in rows(tmp_path, "deals"):
        own = moves.get((deal["match_id"], deal["deal"], deal["seat"]), [])
        kinds = {move["kind"] for move in own}
        assert all(move["player_id"] == deal["player_id"] for move in own)
        if deal["game"] == "trick_call":
            assert (own[0]["bid"], own[0]["number"]) == (deal["bid"], deal["position"])
            assert sum(bool(move["won_trick"]) for move in own) == deal["tricks"]
            assert {move["card"] for move in own[1:]} == set(deal["hand"].split())
            assert [move["trick"] for move in own[1:]] == list(range(deal["hand_size"]))
        else:
            assert bool(deal["is_declarer"]) == bool(kinds & {"take", "trump"})
            assert (deal["trump"] is None) == (deal["outcome"] == "void")


def test_moves_say_who_made_them_and_how_long_they_thought(tmp_path):
    log = past_match(Rules(Game.TRICK_CALL, seats=2)).log
    seats = log.commits[0].events[0].match_opened.setup.seats
    eldest = log.commits[1].events[0].bid_made.seat
    seats[1 - eldest].bot = match_pb2.BOT_LEVEL_EXPERT
    commits = list(log.commits)
    # Eldest leaves between the bids and the first card, and a bot plays for them.
    commits.insert(3, type(commits[0])(events=[{"seat_vacated": facts_pb2.SeatVacated()}]))
    steps = [(0, "UNSPECIFIED"), (20_000, "TIMEOUT"), (20_800, "BOT"), (21_000, "UNSPECIFIED")]
    steps += [(22_000, "BOT"), (25_000, "FALLBACK")]
    for commit, (at, actor) in zip(commits, steps, strict=False):
        commit.at.CopyFrom(timestamp(10**12 + at))
        commit.actor = f"ACTOR_{actor}"
    write(tmp_path, "parquet", [match_of(MatchLog(commits=commits))])
    assert [(m["actor"], m["bot_level"], m["think_ms"]) for m in rows(tmp_path, "moves")[:4]] == [
        ("timeout", None, 20_000),
        ("bot", "expert", 800),
        ("bot", "normal", 1200),
        ("fallback", None, 3000),
    ]


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("version", [1, 4, 5])
def test_an_unreadable_match_is_written_with_a_flag(format_name, version, tmp_path):
    log = past_match(SHORT).log
    log.commits[version - 1].events.add()
    if version == 5:
        del log.commits[4].events[0]
    write(tmp_path / "out", format_name, [match_of(log), match_of(past_match(SHORT).log)])
    odd, plain = read_file(str(tmp_path / "out"))
    assert (odd.record["unreadable"], odd.record["totals"]) == (True, plain.record["totals"])
    assert "cannot read" in first_difference(odd.record, odd.log)
    assert first_difference(plain.record, plain.log) is None


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_interrupted_output_resumes_from_its_checkpoint(matches, format_name, tmp_path):
    out, job = tmp_path / "out", {"since": "24h"}
    with pytest.raises(KeyboardInterrupt), open_output(out, format_name, job, overwrite=False) as o:
        o.write(matches[:2], "two")
        began_at, o.checkpoint = o.progress.began_at, lambda: None
        o.write(matches[2:4], "four")
        raise KeyboardInterrupt
    with pytest.raises(TrickhallError, match="unfinished run with other options"):
        write(out, format_name, [])

    with open_output(out, format_name, job, overwrite=False) as output:
        assert (output.progress.cursor, output.progress.began_at) == ("two", began_at)
        output.write(matches[2:5], "five")
    write(tmp_path / "whole", format_name, matches[:5])
    assert contents(out) == contents(tmp_path / "whole")
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_output_is_replaced_only_when_asked(matches, format_name, tmp_path):
    out = tmp_path / "out"
    write(out, format_name, matches[:1])
    before = contents(out)
    with pytest.raises(TrickhallError, match="exists; choose another --out"):
        write(out, format_name, [])
    assert contents(out) == before
    write(out, format_name, [], overwrite=True)
    assert not any(contents(out))


def test_other_files_are_left_alone(matches, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, "parquet", matches[:1], overwrite=True)
    with pytest.raises(TrickhallError, match="is not a file"):
        write(tmp_path, "records", [], overwrite=True)
    with pytest.raises(TrickhallError, match="written to a folder"):
        write(tmp_path / "notes.txt", "parquet", [], overwrite=True)
    with (
        pytest.raises(TrickhallError, match="exists"),
        open_output(tmp_path / "late", "records", {}, overwrite=False),
    ):
        (tmp_path / "late").write_text("mine")
    assert (tmp_path / "notes.txt").read_text() == (tmp_path / "late").read_text() == "mine"


def test_levels_are_compared_on_the_same_cards():
    easy, normal = (
        simulated_match(SHORT, [level] * 2, 7, 0) for level in (Level.EASY, Level.NORMAL)
    )
    assert record_for(easy)["deals"][0]["hands"] == record_for(normal)["deals"][0]["hands"]
    assert record_for(easy)["id"] != record_for(normal)["id"]


def test_every_column_is_documented():
    page = (ROOT / "docs/analysis.md").read_text()
    for table, schema in SCHEMAS.items():
        section = page.partition(f"### `{table}`")[2].partition("\n#")[0]
        cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
        assert re.findall(r"`(\w+)`", cells) == schema.names


def test_neither_the_server_nor_help_loads_pyarrow():
    script = """if True:
        import contextlib, sys
        import trickhall.services.replay.service
        from trickhall.cli.main import main
        for words in (["--help"], ["replay", "export", "--help"], ["replay", "verify", "--help"]):
            with contextlib.suppress(SystemExit):
                main(words)
        assert "pyarrow" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
