"""Entries of format 1, the reasons that a lock keeps, and `repro diff`."""

import json

import pytest

from repro.harness.lock.file import read_lock
from tests.harness.lock.branches import LOCK, band, commit

SPEC_OF_FORMAT_1 = """
env: [PATH]
params: {x: {a: 45, b: 0, c: 1.52}, y: 2}
tables:
  - text: |
      row, x
      a,   45
      c,   1.5
expect:
  x[b]: {value: 0.00, rel: 5%}
invariants: [y > 0]
"""
ENTRY_OF_FORMAT_1 = {
    "file": "a.yaml",
    "setup": {
        "params": {"x": {"a": 45, "b": 0, "c": 1.52}, "y": 2},
        "run": "study:echo",
        "tier": "public",
    },
    "numbers": {
        "x[a]": {"computed": 45, "high": "45", "low": "45", "published": "45"},
        "x[b]": {"computed": 0, "high": "0.0000", "low": "0.0000", "published": "0.00"},
        "x[c]": {"computed": 1.52, "high": "1.55", "low": "1.45", "published": "1.5"},
    },
    "invariants": ["y > 0"],
    "reason": "An old reason.",
}


@pytest.fixture
def old_project(project):
    project.case(SPEC_OF_FORMAT_1)
    project.write(
        LOCK,
        json.dumps({"format": 1, "cases": {"a": ENTRY_OF_FORMAT_1}, "removed": {"z": "Gone."}}),
    )
    return project


def test_a_public_case_of_format_1_passes_the_gate_and_is_accepted_with_no_reason(old_project):
    outcome = old_project.repro("gate")
    assert (outcome.code, "widened" in outcome.text) == (0, False)
    assert old_project.codes("accept", "gate") == [0, 0]
    lock = read_lock(old_project.root / LOCK)
    assert (lock.history["a"][0].reason, lock.removed) == ("An old reason.", {"z": "Gone."})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("c,   1.5", "c,   2"),
        ("  - text", "  - band: {abs: 0.6}\n    text"),
        ("rel: 5%", "abs: 0.1"),
    ],
)
def test_format_1_excuses_no_other_widening(old_project, old, new):
    old_project.edit("references/a.yaml", old, new)
    assert old_project.codes("check", "gate") == [0, 1]


def test_the_evidence_of_format_1_asks_for_one_accept(old_project, monkeypatch):
    old_project.edit("references/a.yaml", "[PATH]", "[TOKEN]\ntier: restricted")
    old_project.edit(LOCK, '"public"', '"restricted"')
    assert "the lock holds too little" in old_project.repro("gate").text
    monkeypatch.setenv("TOKEN", "1")
    assert old_project.repro("accept").code == 0
    monkeypatch.delenv("TOKEN")
    assert old_project.repro("gate").code == 0


@pytest.fixture
def repository(project):
    project.git("init", "-b", "main")
    band(project, "a", "1%")
    commit(project)
    return project


@pytest.mark.parametrize("command", ["check", "gate"])
def test_every_report_shows_how_far_a_band_has_grown_and_why(repository, command):
    for width in (2, 4, 8):
        band(repository, "a", f"{width}%")
        commit(repository, f"--reason=Vintage {width}.")
    outcome = repository.repro(command, "--json=r.json", "--markdown=r.md", "--html=r.html")
    assert outcome.code == 0
    for text in (outcome.text, *(path.read_text("utf-8") for path in repository.root.glob("r.*"))):
        assert (
            "widened 8x since it was first accepted, from (0.99 to 1.01) to (0.92 to 1.08)" in text
        )
        assert "Vintage 2. (weaker: x: the band was widened from (0.99 to 1.01)" in text
        assert "Vintage 8." in text
    band(repository, "a", "1%")
    commit(repository)
    assert "since it was first accepted" not in repository.repro(command).text


def test_the_reasons_of_a_case_outlive_it(repository):
    band(repository, "b", "1%")
    (repository.root / "references/a.yaml").unlink()
    commit(repository, "--reason=Retracted.")
    band(repository, "a", "50%")
    commit(repository)
    assert "accepted because: Retracted." in repository.repro("gate").text


def test_accept_prints_what_it_changes(repository):
    assert "nothing has changed" in repository.repro("accept").text
    band(repository, "a", "5%")
    band(repository, "b", "5%")
    text = repository.repro("accept", "--reason=Why.").text
    assert (
        "changed      a\n    x band: 0.99 to 1.01 -> 0.95 to 1.05\n    reason: Why.\nadded        b\n"
        in text
    )


def test_diff_shows_values_bands_libraries_and_reasons(repository):
    band(repository, "a", "5%")
    repository.edit("references/a.yaml", "{x: 1.0}", "{x: 1.02}")
    commit(repository, "--reason=A `new` | vintage.")
    lock = json.loads(repository.lock)
    lock["cases"]["a"]["libraries"]["python"] = "9.9"
    repository.write(LOCK, json.dumps(lock))
    assert "x band" not in repository.repro("diff").text
    text = repository.repro("diff", "HEAD~1", "--markdown=diff.md").text
    assert "x computed: 1 -> 1.02" in text
    assert " -> 9.9" in text
    page = (repository.root / "diff.md").read_text()
    assert "| `x band` | `0.99 to 1.01` | `0.95 to 1.05` |" in page
    assert "**Reason:** `` A `new` | vintage. ``" in page


@pytest.mark.parametrize("revision", ["nowhere", "--output=x"])
def test_diff_names_a_revision_that_git_does_not_know(repository, revision):
    outcome = repository.repro("diff", "--", revision)
    assert (outcome.code, "git knows no revision" in outcome.text) == (2, True)
