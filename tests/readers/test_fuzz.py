"""Whatever is done to a file, a command answers or names the fault. FUZZ_ROUNDS asks for more."""

import os
import shutil
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.readers.mutations import ODD_VALUES, as_file, with_odd_bytes, with_odd_values
from trickhall.services.replay.formats.output import open_output
from trickhall.services.replay.formats.tables import SCHEMAS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
OF_EXPORTS = ["replay verify", "replay list", "replay show --json", "replay show --at 1"]
OF_RECORDS = ["check", "check --json", "advise --level easy", *OF_EXPORTS]


def assert_answered(read, commands, source, seed):
    """Gives whether any of the commands found a fault."""
    try:
        answers = [read(command, source) for command in commands]
    except Exception as error:
        error.add_note(f"with seed {seed}")
        raise
    for status, said in answers:
        assert said or not status, seed
        assert "\x1b" not in said, seed
    return any(status for status, _ in answers)


@pytest.mark.parametrize(
    ("format_name", "commands"), [("records", OF_RECORDS), ("events", OF_EXPORTS)]
)
def test_a_damaged_text_is_answered(format_name, commands, exported, read):
    files, faults = exported(format_name), 0
    assert not any(assert_answered(read, commands, as_file(lines), None) for lines in files)
    for seed in range(ROUNDS):
        random = Random(seed)
        lines = random.choices(files, [1 / len(lines) for lines in files])[0]
        if seed % 5:
            data = as_file(with_odd_values(lines, random))
        else:
            data = with_odd_bytes(as_file(lines), random)
        faults += assert_answered(read, commands, data, seed)
    assert ROUNDS / 3 < faults < ROUNDS


def test_damaged_parquet_is_answered(matches, read, tmp_path):
    good, damaged, faults = tmp_path / "good", tmp_path / "damaged", 0
    with open_output(good, "parquet", {}, overwrite=False) as output:
        output.write(matches[:2], "")
    for seed in range(ROUNDS // 3):
        random = Random(seed)
        shutil.copytree(good, damaged, dirs_exist_ok=True)
        path = damaged / f"{random.choice(['matches', *SCHEMAS])}.parquet"
        if seed % 5:
            pq.write_table(_with_an_odd_column(pq.read_table(path), random), path)
        else:
            path.write_bytes(with_odd_bytes(path.read_bytes(), random))
        faults += assert_answered(read, OF_EXPORTS, damaged, seed)
    assert faults


def _with_an_odd_column(table, random):
    index = random.randrange(table.num_columns)
    typed = [pa.scalar(b"\xff"), pa.scalar(2**62, pa.timestamp("ms")), pa.scalar(1, pa.date32())]
    while True:
        try:
            column = pa.repeat(random.choice([*ODD_VALUES, *typed * 3]), table.num_rows)
            odd = table.set_column(index, table.column_names[index], column)
            pq.write_table(odd, pa.MockOutputStream())
        except (pa.ArrowException, OverflowError, UnicodeError):
            continue  # Parquet cannot hold it.
        return odd
