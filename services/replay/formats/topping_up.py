"""Lets a second export to a Parquet folder fetch only what is new, and put it after what is there.

The three files stay three, so that every query reads all of it. `matches.parquet` is replaced last
and says what the folder holds, so a run that is cut off between the files can simply be repeated.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .tables import SCHEMAS, TEXT

NOTE = b"trickhall.export"


class Held(NamedTuple):
    """What an earlier export left in a folder."""

    note: bytes
    settled: int
    """No match up to this sequence number is missing or sealed."""


def held_in(folder: Path) -> Held | None:
    """None unless this release's export wrote all three files."""
    try:
        paths = {table: folder / f"{table}.parquet" for table in SCHEMAS}
        if not all(pq.read_schema(paths[table]).equals(SCHEMAS[table]) for table in SCHEMAS):
            return None
        note = (pq.read_schema(paths["matches"]).metadata or {})[NOTE]
        matches = pq.read_table(paths["matches"], columns=["sequence", "sealed"])
        first_sealed = pc.min(matches.filter(pc.field("sealed"))["sequence"]).as_py()
        settled = first_sealed - 1 if first_sealed else pc.max(matches["sequence"]).as_py() or 0
    except (pa.ArrowException, OSError, KeyError):
        return None
    return Held(note, settled)


def kept_rows(
    earlier: Path, replaced: pa.Array, voids: Mapping[str, str | None]
) -> Iterator[pa.Table]:
    """An earlier file's row groups, less the matches that came again, and with today's voids."""
    voided, reasons = pa.array(voids.keys(), TEXT), pa.array(voids.values(), TEXT)
    with pq.ParquetFile(earlier) as file:
        for number in range(file.num_row_groups):
            rows = file.read_row_group(number).replace_schema_metadata()
            rows = rows.filter(pc.invert(pc.is_in(rows["match_id"], replaced)))
            if earlier.stem == "matches":
                place = pc.index_in(rows["match_id"], voided)
                rows = _with(rows, "voided", pc.is_valid(place))
                rows = _with(rows, "void_reason", reasons.take(place))
            if rows.num_rows:
                yield rows


def _with(rows: pa.Table, name: str, column: pa.ChunkedArray) -> pa.Table:
    return rows.set_column(rows.schema.get_field_index(name), name, column)
