"""Projects that releases 0.1.0 and 0.2.0 wrote, each by running its own `repro accept`."""

import json
import os
import shutil
import sys
from pathlib import Path

import msgspec
import pytest

from repro.harness.lock.file import read_lock, write_lock

STORED = Path(__file__).with_name("stored")
RELEASES = pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
RESTRICTED = ("restricted", "credentialed", "command")


@pytest.fixture
def stored(project, release, monkeypatch):
    shutil.copytree(STORED / release, project.root, dirs_exist_ok=True)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("TOKEN", raising=False)
    return project


@RELEASES
def test_every_field_of_an_old_lock_survives_its_migration(tmp_path, release):
    path = STORED / release / "references/repro.lock"
    write_lock(tmp_path / "new", read_lock(path))
    old = json.loads(
        path.read_text("utf-8").replace('"tier": "credentialed"', '"tier": "restricted"')
    )
    new = json.loads(msgspec.json.encode(read_lock(tmp_path / "new")))
    reasons = {
        name: entry.pop("reason") for name, entry in old["cases"].items() if "reason" in entry
    }
    assert all(old["cases"][name]["code"] for name in RESTRICTED)
    assert {key: new[key] for key in old if key != "format"} | {"format": old["format"]} == old
    last = {name: history[-1]["reason"] for name, history in new["history"].items()}
    assert last == reasons | old["removed"] and len(last) == 2


@RELEASES
def test_an_old_project_passes_the_gate_and_is_accepted_with_no_reason(stored, monkeypatch):
    monkeypatch.setenv("TOKEN", "1")
    stored.git("init", "-b", "main")
    stored.git("add", "-A")
    stored.git("commit", "-m", "As it was")
    outcome = stored.repro("gate", "--data-dir=private")
    assert (outcome.code, "accepted because: A newer vintage." in outcome.text) == (0, True)
    assert "stricter" not in outcome.text
    assert stored.repro("accept", "--data-dir=private").code == 0
    monkeypatch.delenv("TOKEN")
    outcome = stored.repro("gate", "--base=main")
    assert (outcome.code, "cases: 3 carried over" in outcome.text) == (0, True)


@pytest.mark.parametrize("release", ["0.2.0"])
def test_the_evidence_of_format_2_carries_cases_over_before_and_after_migration(stored):
    assert "cases: 3 carried over, 5 passed" in stored.repro("gate").text
    assert stored.repro("accept").code == 0
    assert b'"format": 3' in stored.lock
    assert "cases: 3 carried over, 5 passed" in stored.repro("gate").text
    stored.write("weights.txt", "4")
    assert "it is unavailable, and weights.txt has changed" in stored.repro("gate").text


@pytest.mark.parametrize("release", ["0.1.0"])
def test_the_evidence_of_format_1_omits_opened_files_so_it_carries_nothing_over(stored):
    assert b"weights.txt" not in stored.lock
    outcome = stored.repro("gate")
    assert (outcome.code, outcome.text.count("run `repro accept` where the data is")) == (1, 3)
