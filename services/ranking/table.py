"""Reads and writes many rows at once, by the columns' names, so that a migration may add one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

from asyncpg import Record

from trickhall.runtime.database import Connection

Row: TypeAlias = Sequence[Any]

_ROWS_A_STATEMENT = 2000
_ROWS_A_COPY = 20_000


class Table:
    def __init__(self, name: str, key: dict[str, str], rest: dict[str, str]) -> None:
        """Each of `key` and `rest` gives columns with their types. A row has the key first."""
        self.name = name
        self.columns = ", ".join(key | rest)
        self._key = key
        self._rest = rest

    async def find(self, connection: Connection, keys: Iterable[Row]) -> list[Record]:
        found = ", ".join(f"found.{column}" for column in self._key | self._rest)
        # LIMIT keeps PostgreSQL to one look-up a key.
        query = f"""SELECT {found} FROM {_given(self._key)}, LATERAL (
                        SELECT {self.columns} FROM {self.name} WHERE {self._is_given} LIMIT 1
                    ) AS found"""
        return [row for part in _by_column(keys) for row in await connection.fetch(query, *part)]

    async def insert(self, connection: Connection, rows: Iterable[Row]) -> None:
        rows = iter(rows)
        while few := list(islice(rows, _ROWS_A_STATEMENT)):
            # COPY is quicker for thousands, and slower for a few.
            if len(few) < _ROWS_A_STATEMENT:
                await self.upsert(connection, few)
            else:
                many, columns = chain(few, islice(rows, _ROWS_A_COPY)), [*self._key, *self._rest]
                await connection.copy_records_to_table(self.name, records=many, columns=columns)

    async def upsert(self, connection: Connection, rows: Iterable[Row]) -> None:
        await _run(
            connection,
            f"""INSERT INTO {self.name} ({self.columns})
                SELECT {self.columns} FROM {_given(self._key | self._rest)}
                ON CONFLICT ({", ".join(self._key)})
                DO UPDATE SET {self._taken_from("excluded")}""",
            rows,
        )

    async def update(self, connection: Connection, rows: Iterable[Row]) -> None:
        await _run(
            connection,
            f"""UPDATE {self.name} SET {self._taken_from("given")}
                FROM {_given(self._key | self._rest)} WHERE {self._is_given}""",
            rows,
        )

    async def delete(self, connection: Connection, keys: Iterable[Row]) -> None:
        query = f"DELETE FROM {self.name} USING {_given(self._key)} WHERE {self._is_given}"
        await _run(connection, query, keys)

    @property
    def _is_given(self) -> str:
        return " AND ".join(f"{self.name}.{column} = given.{column}" for column in self._key)

    def _taken_from(self, source: str) -> str:
        return ", ".join(f"{column} = {source}.{column}" for column in self._rest)


def _given(columns: dict[str, str]) -> str:
    arrays = ", ".join(f"${number}::{kind}[]" for number, kind in enumerate(columns.values(), 1))
    return f"unnest({arrays}) AS given ({', '.join(columns)})"


def _by_column(rows: Iterable[Row]) -> Iterator[Iterable[Row]]:
    rows = iter(rows)
    while part := list(islice(rows, _ROWS_A_STATEMENT)):
        yield zip(*part, strict=True)


async def _run(connection: Connection, statement: str, rows: Iterable[Row]) -> None:
    for part in _by_column(rows):
        await connection.execute(statement, *part)
