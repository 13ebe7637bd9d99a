"""A process that loses its database while it starts goes on once the database is back."""

import re

import pytest

from harness.proxy import Proxy, by_way_of
from trickhall.client import Client
from trickhall.runtime import database
from trickhall.runtime.database import open_database
from trickhall.runtime.settings import DatabaseSettings, SettingError

# PostgreSQL's Parse and Query messages: a letter, a length, for Parse a name, and then the text.
STATEMENT = re.compile(rb"(?:P.{4}[^\0]*\0|Q.{4})([^\0]+)", re.DOTALL)


class Cutting(Proxy):
    """Resets the connection of any statement that `is_doomed` picks."""

    def __init__(self, system, is_doomed):
        super().__init__(system.postgres.address)
        self.url = by_way_of(system.database_url, self.address)
        self.is_doomed = is_doomed

    def pass_request(self, data, caller):
        if (statement := STATEMENT.match(data)) and self.is_doomed(statement[1].decode()):
            caller.transport.abort()
        else:
            super().pass_request(data, caller)


async def test_every_service_starts_though_each_statement_fails_the_first_time(own_system):
    met = set()

    def is_new(statement):
        # One migration's script stands for all, or the test would run each of them many times.
        statement = "a script" if ";\n" in statement else statement
        was_met = statement in met
        met.add(statement)
        return not was_met

    async with Cutting(own_system, is_new) as way:
        # Without a lobby in its process, a service starts by other statements.
        for services in (["lobby"], ["table", "ranking", "replay", "voice"]):
            own_system.add(*services, database_url=way.url)
        for process in own_system.processes:
            met.clear()
            await process.start()
            assert "a script" in met
        way.is_doomed = lambda _: False

        async with Client(own_system.address) as client:
            assert await client.sign_in_as_guest()
    for process in own_system.processes:
        assert "Traceback" not in process.log


async def test_a_start_that_fails_again_and_again_ends_with_the_cause(own_system, monkeypatch):
    monkeypatch.setattr(database, "STARTUP_PATIENCE", 3)

    async with Cutting(own_system, lambda statement: "INTO migrations" in statement) as way:
        with pytest.raises(SettingError, match=r"DATABASE_URL: it keeps failing: .*closed"):
            await open_database("table", DatabaseSettings(database_url=way.url))

    assert await own_system.sql("table", "SELECT to_regclass('migrations')") == [(None,)]
