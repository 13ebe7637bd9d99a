"""The `parquet` format: a folder with a file for each table."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.games.catalog import is_stated
from trickhall.rules.records import UnreadableFile

from .progress import Progress
from .records import Record, player_label
from .tables import (
    MAY_BE_MISSING,
    OPTIONAL,
    RULE_COLUMNS,
    SCHEMAS,
    TEXT,
    MatchRows,
    MoveColumns,
    Row,
)
from .topping_up import NOTE, kept_rows

FILES = [f"{table}.parquet" for table in SCHEMAS]
ROW_GROUP_BYTES = 4 << 20
READ_ROWS = 4096

_SPOOLING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_SAME_IN_RECORDS = (
    *("game", "seats", "mode", "ending", "voided", "unreadable", "rules_version"),
    *("totals", "places", "seed", "seed_commitment", "dealer_drawn", "staged_deals"),
)
_DEAL_COLUMNS = ["match_id", "deal", "hand", "draw", "upcard", "bottom", "change"]


def encode(matches: Sequence[Match]) -> list[bytes]:
    """An Arrow stream for each table. Unlike Parquet, these can be appended to a file."""
    sources = [MatchRows(match) for match in matches]
    moves = MoveColumns()
    for source in sources:
        source.moves(moves)
    arrays = {
        "matches": _arrays("matches", [row for source in sources for row in source.matches()]),
        "deals": _arrays("deals", [row for source in sources for row in source.deals()]),
        "moves": moves.arrays() if moves.numbers else [],
    }
    return [_stream(schema, arrays[table]) for table, schema in SCHEMAS.items()]


def convert(
    spools: Sequence[Path], staging: Path, earlier: Path | None, progress: Progress
) -> None:
    """Turns what `encode` gave into the Parquet files, after the rows of an earlier folder."""
    replaced = pa.array([], TEXT)
    if earlier:
        ids = (rows["match_id"].to_pylist() for rows in _row_groups(spools[0]))
        replaced = pa.array([each for some in ids for each in some], TEXT)
        held = pq.read_table(earlier / FILES[0], columns=["match_id"])
        progress.repeated = held.filter(pc.field("match_id").isin(replaced)).num_rows
    for (table, schema), spool in zip(SCHEMAS.items(), spools, strict=True):
        if table == "matches" and progress.can_be_added_to:
            schema = schema.with_metadata({NOTE: progress.for_next_time().to_json()})
        name = f"{table}.parquet"
        kept = kept_rows(earlier / name, replaced, progress.voids) if earlier else ()
        with pq.ParquetWriter(staging / name, schema, compression="zstd") as writer:
            for rows in chain(kept, _row_groups(spool)):
                writer.write_table(rows)


def _row_groups(spool: Path) -> Iterator[pa.Table]:
    with pa.OSFile(str(spool)) as streams:
        while streams.tell() < streams.size():
            group, size = [], 0
            while size < ROW_GROUP_BYTES and streams.tell() < streams.size():
                group.append(pa.ipc.open_stream(streams).read_all())
                size += group[-1].nbytes
            yield pa.concat_tables(group)


def read_records(folder: Path) -> Iterator[Record]:
    """The records that the tables amount to. Their rows must be in the order written."""
    deals = _by_deal(folder / "deals.parquet", _DEAL_COLUMNS)
    moves = _by_deal(folder / "moves.parquet", ["match_id", "deal", "move", "seat", "actor"])
    next_moves = next(moves, None)
    for row, match in enumerate(_rows(folder / "matches.parquet", SCHEMAS["matches"].names), 1):
        try:
            record = _heading(match)
            for number, (key, seats) in enumerate(islice(deals, match["deals"])):
                if key != (match["match_id"], number):
                    break
                record["deals"].append(deal := _deal(seats))
                if seats[0]["change"] is not None:
                    record["scores"].append([seat["change"] for seat in seats])
                if next_moves is not None and next_moves[0] == key:
                    deal["moves"] = [move["move"] for move in next_moves[1]]
                    record["stood_in"] += [
                        [number, position]
                        for position, move in enumerate(next_moves[1])
                        if move["actor"] != "person" and not match["bot_levels"][move["seat"]]
                    ]
                    next_moves = next(moves, None)
        except (TypeError, AttributeError, ValueError, IndexError):
            raise UnreadableFile(f"match {row} has an empty or mistyped column") from None
        if len(record["deals"]) != match["deals"]:
            raise UnreadableFile(f"deals.parquet lacks deals of match {row}, or is reordered")
        yield record
    if next_moves is not None:
        raise UnreadableFile("moves.parquet has moves of other matches, or is reordered")


def _arrays(table: str, rows: list[Row]) -> list[pa.Array]:
    return list(map(pa.array, zip(*rows, strict=True), SCHEMAS[table].types))


def _stream(schema: pa.Schema, arrays: list[pa.Array]) -> bytes:
    if not arrays:
        return b""
    batch = pa.record_batch(arrays, schema=schema)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, schema, options=_SPOOLING) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())


def _rows(path: Path, columns: list[str]) -> Iterator[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            present = file.schema_arrow.names
            columns = [name for name in columns if name in present or name not in MAY_BE_MISSING]
            if missing := [name for name in columns if name not in present]:
                raise UnreadableFile(f"{path.name} has no column `{missing[0]}`")
            for batch in file.iter_batches(READ_ROWS, columns=columns):
                # A data frame that was saved again may hold 2.0 for 2, or anything at all.
                known = SCHEMAS[path.stem]
                yield from batch.cast(pa.schema(map(known.field, batch.schema.names))).to_pylist()
    except FileNotFoundError:
        raise UnreadableFile(f"it has no {path.name}") from None
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise UnreadableFile(f"{path.name} is damaged or cut short: {error}") from None


def _by_deal(path: Path, columns: list[str]) -> Iterator[tuple[Row, list[dict[str, Any]]]]:
    groups = groupby(_rows(path, columns), itemgetter("match_id", "deal"))
    return ((key, list(rows)) for key, rows in groups)


def _heading(match: dict[str, Any]) -> Record:
    record = {name: match[name] for name in (*_SAME_IN_RECORDS, *OPTIONAL) if name in match}
    record |= {
        "id": match["match_id"],
        "started_at": _time(match["started_at"]),
        "ended_at": _time(match["ended_at"]),
        "players": list(map(player_label, match["player_ids"], match["bot_levels"])),
        "dealer": match["first_dealer"],
        "scores": [],
        "deals": [],
        "stood_in": [],
    }
    house_rules = {
        name: value
        for name, column in RULE_COLUMNS.items()
        if (value := match.get(column)) is not None and is_stated(name, value)
    }
    if house_rules:
        record["rules"] = house_rules
    return record


def _deal(seats: list[dict[str, Any]]) -> Record:
    deal: Record = {"hands": [seat["hand"].split() for seat in seats], "moves": []}
    if seats[0]["draw"] is not None:
        deal["draws"] = [seat["draw"].split() for seat in seats]
    return deal | {name: seats[0][name] for name in ("upcard", "bottom") if seats[0][name]}


def _time(moment: datetime | None) -> str | None:
    return None if moment is None else moment.isoformat()
