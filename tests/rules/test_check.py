import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

from trickhall.cli import sheet
from trickhall.cli.main import main
from trickhall.cli.sheet import score_sheet, terminal_score_sheet
from trickhall.rules.records import judge_record

CONFORMANCE = Path(__file__).parent / "conformance"
LINES = (CONFORMANCE / "records.jsonl").read_text().splitlines()


@pytest.mark.parametrize("set_name", ["", "house-rules."])
def test_the_conformance_records_give_their_expected_results(set_name, capsys):
    records = CONFORMANCE / f"{set_name}records.jsonl"
    assert main(["check", "--json", str(records)]) == 1
    printed = capsys.readouterr().out.splitlines()
    expected = (CONFORMANCE / f"{set_name}expected.jsonl").read_text().splitlines()
    for lines in zip(records.read_text().splitlines(), printed, expected, strict=True):
        record, got, wanted = map(json.loads, lines)
        got["legal"].sort()
        wanted["legal"].sort()
        assert got == wanted, record["id"]


def test_the_readable_report_marks_bides_and_explains_bad_moves(capsys):
    main(["check", str(CONFORMANCE / "records.jsonl")])
    out = capsys.readouterr().out
    for mark in ("♠ B -100", "ski", "void", "91 in the pot", "must play a trump", "won by Seat 0"):
        assert mark in out


def test_standard_input_is_answered_line_by_line_without_rich():
    script = (
        "import sys; from trickhall.cli.main import main;"
        "sys.exit(main(['check', '--json', '-']) or 'rich' in sys.modules)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        for line, status in zip(LINES, ["finished", "in_progress"], strict=False):
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["status"] == status
    assert process.returncode == 0


@pytest.mark.parametrize(("name", "cause"), [("absent", "No such file"), ("", "Is a directory")])
def test_a_file_that_cannot_be_opened_is_explained(name, cause, tmp_path, capsys):
    assert main(["check", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err


def test_names_are_neither_markup_nor_terminal_codes():
    state = judge_record(json.loads(LINES[0])).state
    console = Console(width=100, color_system=None)
    with console.capture() as capture:
        console.print(score_sheet(state.rules, state.sheet, ["[/b]:smile:", "\x1b[2J\nx"]))
    assert capture.get().split()[1:3] == ["[/b]:smile:", "�[2J�x"]


@pytest.mark.parametrize("width", [30, 120])
def test_the_quick_sheet_for_a_terminal_is_the_one_that_rich_would_print(width, monkeypatch):
    def lines_of(text):
        return [line.rstrip() for line in re.sub(r"\x1b\[[\d;]*m", "", text).splitlines()]

    console = Console(width=width, force_terminal=True, color_system="standard", no_color=False)
    monkeypatch.setattr(sheet, "get_console", lambda: console)
    sheet._styled.cache_clear()
    printed = ""
    for line in LINES[::5]:
        state = judge_record(json.loads(line)).state
        table = state.rules, state.sheet, ["[/b]", "笨蛋", "Ї", "x" * 30][: state.rules.seats]
        with console.capture() as capture:
            console.print(score_sheet(*table))
        printed += (quick := terminal_score_sheet(*table))
        assert not state.sheet or lines_of(quick) == lines_of(capture.get())
    assert "\x1b[32m" in printed
