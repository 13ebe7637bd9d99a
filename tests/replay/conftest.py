import asyncio

import pytest

from harness.system import empty_system
from trickhall.cli.main import main


@pytest.fixture(scope="package")
async def archive_system(postgres, tmp_path_factory):
    """Apart from the shared system, because these tests write odd matches into table's log."""
    async with empty_system(tmp_path_factory.mktemp("archive"), postgres) as system:
        await system.start("table", "lobby", "replay", "ai", "voice", cheat_search_share=0)
        yield system


@pytest.fixture
def offline(capsys, monkeypatch, tmp_path):
    """Runs a command that needs no server, here in this process: (status, output, errors)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRICKHALL_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "100")

    async def run(*words):
        status = await asyncio.to_thread(main, [str(word) for word in words])
        return status, *capsys.readouterr()

    return run
