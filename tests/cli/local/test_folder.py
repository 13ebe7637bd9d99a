import os
import stat
from pathlib import Path

import pytest

from trickhall.cli.local.folder import DataFolder
from trickhall.errors import TrickhallError


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_variable_names_the_folder_as_people_type_it(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for typed in ("~/cards", "cards", "cards/", str(tmp_path / "cards")):
        monkeypatch.setenv("TRICKHALL_DATA", typed)
        assert DataFolder.default().path == tmp_path / "cards"


def test_an_empty_variable_means_the_users_data_folder(monkeypatch):
    monkeypatch.setenv("TRICKHALL_DATA", "")
    path = DataFolder.default().path
    assert path.name == "trickhall"
    assert path != Path.cwd()


def test_the_address_is_unknown_until_one_is_recorded(tmp_path):
    folder = DataFolder(tmp_path / "data")
    assert folder.address() is None
    assert not folder.path.exists()
    with folder.lock():
        folder.record_address("127.0.0.1:7420")
    assert DataFolder(folder.path).address() == "127.0.0.1:7420"


def test_a_new_folder_is_private_and_an_existing_one_keeps_its_permissions(tmp_path):
    tmp_path.chmod(0o755)
    new, existing = DataFolder(tmp_path / "new"), DataFolder(tmp_path)
    with new.lock(), existing.lock():
        assert (mode(new.path), mode(new.secrets)) == (0o700, 0o700)
        assert (mode(existing.path), mode(existing.secrets)) == (0o755, 0o700)


def test_the_lock_has_one_holder_at_a_time(tmp_path):
    folder = DataFolder(tmp_path)
    refused = pytest.raises(TrickhallError, match=rf"process {os.getpid()}\) is already running")
    with folder.lock(), refused, folder.lock():
        pass
    with folder.lock():
        pass


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "data").write_text("mine")
    with pytest.raises(TrickhallError, match="not a folder"), DataFolder(tmp_path / "data").lock():
        pass
    assert (tmp_path / "data").read_text() == "mine"
