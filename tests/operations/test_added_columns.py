"""The next release's migration may add a column to any table while this code is running.

So no statement may then give other columns, and none may send or take a table's whole row.
Each statement in a service's source is prepared before and after, and never run.
"""

import ast
import re
from importlib import import_module
from urllib.parse import urlsplit

import asyncpg
import pytest

from harness.system import ROOT
from trickhall.runtime.database import _migrations_of, has_schema, migrate, schema_of
from trickhall.runtime.host import installed_services

STATEMENT = re.compile(r"\s*\(?(SELECT|INSERT|UPDATE|DELETE|WITH|MERGE|TABLE)\s")
EVERY_COLUMN = re.compile(r"(SELECT|RETURNING|,)\s+(\w+\.)?\*(?!\s+FROM unnest)|^\s*TABLE\s")


def statements_of(package, folder):
    """Each one's place and text. A part that only a caller knows is left out."""
    for path in sorted(folder.rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        parts = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in nodes:
            first = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else node
            is_text = isinstance(first, ast.Constant) and isinstance(first.value, str)
            if is_text and node not in parts and STATEMENT.match(first.value):
                module = ".".join([package, *path.relative_to(folder).with_suffix("").parts])
                names = vars(import_module(module))
                text = "".join(_text_of(part, names) for part in getattr(node, "values", [node]))
                yield f"{path.relative_to(ROOT)}:{node.lineno}", text


def _text_of(part, names):
    if isinstance(part, ast.Constant):
        return part.value
    try:
        return str(eval(ast.unparse(part.value), dict(names)))
    except NameError:
        return ""


async def shape_of(connection, statement):
    """The types that it takes and gives, or None if it is only part of a statement."""
    try:
        prepared = await connection.prepare(statement)
    except asyncpg.PostgresError:
        return None
    types = [*prepared.get_parameters(), *(column.type for column in prepared.get_attributes())]
    return [kind.name.strip("_[]") for kind in types]


async def broken_by_a_column(url, service, statements):
    schema = schema_of(service)
    connection = await asyncpg.connect(url, server_settings={"search_path": schema})
    try:
        await migrate(connection, schema, _migrations_of(service))
        listed = await connection.fetch(
            "SELECT tablename FROM pg_tables WHERE schemaname = $1", schema
        )
        tables = {name for (name,) in listed}
        before = [await shape_of(connection, text) for _, text in statements]
        assert any(before)
        for table in tables:
            await connection.execute(f"ALTER TABLE {table} ADD COLUMN added_later text")
        return [
            place
            for (place, text), shape in zip(statements, before, strict=True)
            if (
                EVERY_COLUMN.search(text)
                if shape is None
                else tables & set(shape) or await shape_of(connection, text) != shape
            )
        ]
    finally:
        await connection.close()


@pytest.fixture
async def database(postgres):
    """An empty one's URL."""
    connection = await asyncpg.connect(postgres.url)
    await connection.execute("CREATE DATABASE added_columns")
    yield urlsplit(postgres.url)._replace(path="/added_columns").geturl()
    await connection.execute("DROP DATABASE added_columns WITH (FORCE)")
    await connection.close()


@pytest.mark.parametrize("service", list(filter(has_schema, installed_services())))
async def test_no_statement_notices_a_column_added_to_every_table(service, database):
    statements = [
        *statements_of(f"trickhall.services.{service}", ROOT / "services" / service),
        *statements_of("trickhall.runtime", ROOT / "src/trickhall/runtime"),
    ]
    broken = await broken_by_a_column(database, service, statements)
    assert not broken, f"name the columns at {', '.join(broken)}"


async def test_the_statements_that_would_break_are_told_from_those_that_would_not(database):
    statements = {
        "star": "SELECT * FROM migrations",
        "returning": "DELETE FROM migrations RETURNING *",
        "rows in": "INSERT INTO migrations SELECT * FROM unnest($1::migrations[])",
        "rows out": "SELECT ARRAY(SELECT m FROM migrations m)",
        "part": "SELECT * FROM migrations WHERE ",
        "named": "SELECT name FROM (SELECT * FROM migrations) AS inner_star",
        "positional": "INSERT INTO migrations SELECT * FROM unnest($1::text[])",
    }
    broken = await broken_by_a_column(database, "table", statements.items())
    assert broken == ["star", "returning", "rows in", "rows out", "part"]
