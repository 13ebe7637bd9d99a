"""The files that our own commands write and read back, after a full disk or an editor."""

import asyncio
import shutil

import pytest

from trickhall.cli.main import _parser
from trickhall.errors import TrickhallError
from trickhall.runtime.secrets import TokenFile
from trickhall.runtime.tokens import Verifier

CLUSTER = "admin secrets --database-url postgresql://db.example.com/trickhall"
DAMAGE = [b"", b"\xff\xfe\0", b"[]", b'{"keys": [7]}', b'{"keys": [{}]}', "ключ\n".encode()]
READERS = {
    "root.key": [CLUSTER, "admin token --role analyst", "admin rotate-keys --root"],
    "player.key": [CLUSTER, "admin rotate-keys"],
    "public-keys.json": [CLUSTER, "admin rotate-keys", Verifier],
    "tls/ca.key": [CLUSTER],
    "tls/ca.crt": [CLUSTER],
    "tls/ai.crt": [CLUSTER],
}


def run(command, folder):
    words = [*command.split(), "--secrets", str(folder)]
    args = _parser(words).parse_args(words)
    if asyncio.iscoroutine(work := args.run(args)):
        with pytest.raises(StopIteration):  # With a folder, it waits for nothing.
            work.send(None)


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    run(CLUSTER, folder := tmp_path_factory.mktemp("secrets"))
    return folder


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_secret_is_named(name, intact, tmp_path):
    shutil.copytree(intact, tmp_path, dirs_exist_ok=True)
    for damage in DAMAGE:
        for reader in READERS[name]:
            (tmp_path / name).write_bytes(damage)
            with pytest.raises(TrickhallError, match=name):
                reader(tmp_path / name) if callable(reader) else run(reader, tmp_path)


@pytest.mark.parametrize("damage", [b"", b"\xff", "ключ".encode(), b"two\nlines"])
def test_a_damaged_token_or_password_is_named(damage, intact, tmp_path):
    shutil.copytree(intact, tmp_path, dirs_exist_ok=True)
    for name in ("table.token", "passwords/turn"):
        (tmp_path / name).write_bytes(damage)
    with pytest.raises(TrickhallError, match=r"table\.token is damaged"):
        TokenFile(tmp_path / "table.token")
    with pytest.raises(TrickhallError, match="is damaged"):
        run(CLUSTER, tmp_path)


async def test_a_token_that_an_editor_saved_is_the_same_token(intact, tmp_path):
    token = (intact / "table.token").read_text()
    (tmp_path / "saved").write_text(f"{token}\r\n", "utf-8-sig")
    assert await TokenFile(tmp_path / "saved").token() == token
