"""The store, which only ever saves time."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from repro.harness import limits
from repro.harness.cache import Store


def test_the_store_drops_its_oldest_entries_past_its_limit(project, monkeypatch):
    monkeypatch.setattr(limits, "STORE_BYTES", 200_000)
    store = Store()
    for number in range(100):
        store.put("kind", {str(number): "x" * 10_000})
    assert list(store.get("kind", ["0", "99"])) == ["99"]
    store.close()
    assert Path(os.environ["REPRO_CACHE"], "store.sqlite").stat().st_size <= 200_000


def test_the_store_gives_back_many_keys_and_forgets_on_request(store):
    entries = {str(n): "x" for n in range(1200)}
    store.put("kind", entries)
    store.put("kind", {"0": None})
    del entries["0"]
    assert store.get("kind", map(str, range(1300))) == entries


@pytest.mark.skipif(os.name == "nt", reason="It has no such permissions.")
def test_the_key_for_variables_is_private_and_lasts(store):
    assert len(store.secret) == 32 and store.secret == Store().secret
    assert os.stat(os.path.join(os.environ["REPRO_CACHE"], "store.key")).st_mode & 0o777 == 0o600


@pytest.mark.parametrize("first", ["get", "put"])
@pytest.mark.parametrize("damage", ["cache/store.sqlite", "cache"])
def test_a_store_that_cannot_be_used_goes_on_in_memory(project, monkeypatch, first, damage):
    project.write(damage, "no database" * 100)
    monkeypatch.setenv("REPRO_CACHE", "cache")
    with closing(Store()) as store:
        getattr(store, first)("kind", {"a": "1"})
        store.put("kind", {"a": "1"})
        assert store.get("kind", "a") == {"a": "1"} and len(store.secret) == 32
    assert os.path.exists(damage) == (damage == "cache")


def test_the_store_makes_its_folder_and_keeps_to_its_limit(project, monkeypatch):
    monkeypatch.setenv("REPRO_CACHE", "not/yet/there")
    with closing(Store()) as store, closing(Store()) as other:
        store.put("kind", dict.fromkeys("abc", "1"))
        assert len(other.get("kind", "abc")) == 3
        monkeypatch.setattr("repro.harness.limits.STORE_BYTES", 0)
        store.put("kind", {"d": "1"})
        assert other.get("kind", "abcd") == {}
    monkeypatch.setenv("REPRO_CACHE", "nor/is/this")
    assert Store().secret == Store().secret
