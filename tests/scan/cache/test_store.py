import sqlite3
import time
from random import Random

import pytest

from purity._base.cache.keys import key_of
from purity._base.cache.store import Cache
from purity._cli import main

ENTRIES = {key_of("test", number): Random(number).randbytes(3000) for number in range(40)}


def filled(folder, entries=ENTRIES, **options):
    with Cache(folder, **options) as cache:
        for key, value in entries.items():
            cache.put(key, value)
    return cache


def found_in(folder, keys=ENTRIES):
    with Cache(folder) as cache:
        return {key: value for key in keys if (value := cache.get(key)) is not None}


def test_entries_outlive_the_run(tmp_path):
    filled(tmp_path / "new" / "folder")
    assert found_in(tmp_path / "new" / "folder") == ENTRIES


def test_keys_tell_inputs_apart_but_not_the_order_of_a_set():
    assert key_of("a", frozenset([0, 8])) == key_of("a", frozenset([8, 0]))
    assert len({key_of("a", "b", "c"), key_of("a", "bc"), key_of("ab", "c"), key_of("a")}) == 4


@pytest.mark.parametrize("seed", range(60))
def test_damage_loses_entries_but_never_changes_one(tmp_path, seed):
    file, random = filled(tmp_path).file, Random(seed)
    data = bytearray(file.read_bytes())
    reach = random.choice((100, 4096, 20_000, len(data)))
    for _ in range(random.choice((1, 30, 1000))):
        data[random.randrange(reach)] = random.randrange(256)
    file.write_bytes(data[: random.choice((len(data), random.randrange(len(data))))])
    assert found_in(tmp_path).items() <= ENTRIES.items()


def test_a_file_that_is_no_cache_is_replaced(tmp_path):
    filled(tmp_path).file.write_bytes(b"not a database" * 100)
    assert found_in(tmp_path) == {}
    filled(tmp_path)
    assert found_in(tmp_path) == ENTRIES


def test_a_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").write_text("")
    filled(tmp_path / "file" / "cache")
    assert found_in(tmp_path / "file" / "cache") == {}


@pytest.mark.parametrize("restriction", ["query_only = ON", "max_page_count = 1"])
def test_a_read_only_or_full_disk_keeps_what_it_has(tmp_path, monkeypatch, restriction):
    filled(tmp_path)
    connect = sqlite3.connect

    def restricted(*arguments, **options):
        return connect(*arguments, **options).execute(f"PRAGMA {restriction}").connection

    monkeypatch.setattr(sqlite3, "connect", restricted)
    more = {key_of("more"): bytes(100_000)}
    filled(tmp_path, more)
    assert found_in(tmp_path, ENTRIES | more) == ENTRIES


def test_the_least_recently_used_make_room(tmp_path, monkeypatch):
    filled(tmp_path)
    used, *unused = ENTRIES
    later = time.time() + 10_000
    monkeypatch.setattr(time, "time", lambda: later)
    found_in(tmp_path, [used])
    new = {key_of("new"): bytes(40_000)}
    assert filled(tmp_path, new, limit=150_000).size <= 150_000
    assert found_in(tmp_path, [used, *new, unused[0]]).keys() == {used, *new}


def test_the_command_clears_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PURITY_CACHE", str(tmp_path))
    filled(tmp_path)
    assert main(["cache"]) == main(["cache", "clear"]) == 0
    shown, cleared = capsys.readouterr().out.splitlines()
    assert shown.endswith("of 1,024 MB")
    assert "cleared 0." in cleared
    assert found_in(tmp_path) == {}


def test_the_command_says_if_it_cannot_be_written(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("PURITY_CACHE", str(tmp_path / "file" / "cache"))
    assert main(["cache"]) == 0
    assert "cache-1.sqlite: cannot be written: " in capsys.readouterr().err


def test_a_bad_limit_is_named(monkeypatch, capsys):
    monkeypatch.setenv("PURITY_CACHE_MB", "lots")
    assert main(["cache"]) == 2
    assert "PURITY_CACHE_MB must be a whole number" in capsys.readouterr().err
