import os
from contextlib import suppress

import psutil
import pytest

from harness.up import Up
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres


@pytest.fixture
def folder(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("TRICKHALL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TRICKHALL_DATA", str(tmp_path / "my data" / ("x" * 120)))
    return DataFolder.default()


@pytest.fixture
async def up(folder, tmp_path):
    started = []

    def up(*options):
        started.append(Up(tmp_path / f"up-{len(started)}.log", *options))
        return started[-1]

    yield up
    for process in started:
        if process.poll() is None:
            for each in [process, *process.children()]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()
    await Postgres(folder.postgres).stop()
    await Nats(folder.nats).stop()
