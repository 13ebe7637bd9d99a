import json
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

from trickhall.cli.main import main
from trickhall.cli.sheet import score_sheet
from trickhall.rules.records import judge_record

CONFORMANCE = Path(__file__).parent / "conformance"
LINES = (CONFORMANCE / "records.jsonl").read_text().splitlines()


def test_the_conformance_records_give_their_expected_results(capsys):
    assert main(["check", "--json", str(CONFORMANCE / "records.jsonl")]) == 1
    printed = capsys.readouterr().out.splitlines()
    expected = (CONFORMANCE / "expected.jsonl").read_text().splitlines()
    for lines in zip(LINES, printed, expected, strict=True):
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
