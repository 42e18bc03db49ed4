import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.errors import Refusal
from workbench.runtime import locks
from workbench.runtime.home import Home


def test_describing_a_home_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KUSANYA_HOME", "relative")
    home = Home.from_environment()
    assert home.files == tmp_path / "relative/files"
    assert home.database["HOST"] in home.broker_url
    assert home.address is None
    assert list(tmp_path.iterdir()) == []


def test_the_default_home_is_the_users_or_for_root_the_systems(tmp_path, monkeypatch):
    for name in ("KUSANYA_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert Home.from_environment().root.is_relative_to(tmp_path)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert not Home.from_environment().root.is_relative_to(tmp_path)


def test_racing_commands_agree_on_one_private_key(tmp_path):
    home = Home(tmp_path / "home")
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(lambda _: home.secret_key(), range(32)))
    assert len(key) >= 50
    assert (home.root / "secret-key").stat().st_mode & 0o777 == 0o600
    assert Home(tmp_path / "another").secret_key() != key


def test_a_folder_that_others_can_enter_keeps_its_mode_and_gives_nothing_away(tmp_path):
    tmp_path.chmod(0o755)
    Home(tmp_path).secret_key()
    assert tmp_path.stat().st_mode & 0o777 == 0o755
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}


def test_a_file_is_refused_as_a_home(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match="set KUSANYA_HOME"):
        Home(tmp_path / "file").prepare()


def test_another_users_home_is_refused(tmp_path, monkeypatch):
    Home(tmp_path).prepare()
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    with pytest.raises(Refusal, match="belongs to another user"):
        Home(tmp_path).prepare()


def test_the_address_lasts_only_as_long_as_the_server(tmp_path):
    home = Home(tmp_path)
    home.prepare()
    with locks.claimed(home.server_lock) as note:
        print(os.getpid(), file=note)
        assert home.address is None
        print("http://127.0.0.1:8123", file=note)
        assert home.address == "http://127.0.0.1:8123"
    assert home.address is None
