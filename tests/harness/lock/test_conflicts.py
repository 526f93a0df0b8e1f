"""Accepting a lock that has a merge conflict."""

import os

import pytest

from repro.harness.lock.file import read_lock
from tests.harness.judging import UNAVAILABLE
from tests.harness.sessions import BAND, LOCK, accept, assert_said, opened, standing


def conflict(ours, theirs):
    LOCK.write_text(f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")


@pytest.mark.parametrize("file", ["references/a.yaml", "study.py"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_conflict_keeps_the_side_that_fits_a_case_which_cannot_run(locked, file, order):
    before = LOCK.read_text()
    locked.edit(file, *(("abs: 1", "abs: 0.5") if "yaml" in file else ("results", "found")))
    accept(a=10)
    after = LOCK.read_text()
    conflict(*[before, after][::order])
    with opened("gate") as gating:
        assert_said(gating.blocks, "has a merge conflict")
    assert accept(a=UNAVAILABLE) == []
    assert LOCK.read_text() == after


@pytest.mark.parametrize("result", [10, UNAVAILABLE])
@pytest.mark.parametrize("order", [1, -1])
def test_a_conflict_holds_a_case_to_both_sides(locked, result, order):
    before = LOCK.read_text()
    locked.edit("references/a.yaml", "abs: 1", "abs: 0.5")
    accept(a=10)
    locked.edit("references/a.yaml", "abs: 0.5", "abs: 1")
    conflict(*[before, LOCK.read_text()][::order])
    assert_said(accept(a=result), "a: weaker: x: the band was widened", "--reason")


def test_a_conflict_keeps_each_reason_once(locked):
    accept("Both.", a=10.2)
    shared = LOCK.read_text()
    accept("Ours.", a=10.4)
    ours = LOCK.read_text()
    LOCK.write_text(shared)
    accept("Theirs.", a=10.4)
    conflict(ours, LOCK.read_text())
    assert accept(a=10.4) == []
    assert [each.reason for each in read_lock(LOCK).history["a"]] == ["Both.", "Ours.", "Theirs."]


def test_a_conflict_asks_no_second_reason_for_a_removal(locked):
    locked.case(BAND, "b")
    accept(a=10, b=10)
    before = LOCK.read_text()
    os.remove("references/b.yaml")
    accept("Gone.", a=10)
    conflict(before, LOCK.read_text())
    assert accept(a=10) == []
    assert read_lock(LOCK).removed == {"b": "Gone."}


def test_a_conflict_over_another_case_asks_no_reason_for_one_that_is_not_selected(locked):
    before = LOCK.read_text()
    locked.case(BAND, "b")
    accept(b=10)
    conflict(before, LOCK.read_text())
    locked.edit("references/a.yaml", "abs: 1", "abs: 2")
    assert accept(b=10) == []
    assert "weaker" in standing(10).blocks[0]


def test_a_conflict_whose_markers_cut_across_entries_loses_no_reason(project):
    def accept(name, width):
        project.case(f"params: {{x: 1}}\nexpect: {{x: {{value: 1, abs: {width}}}}}", name)
        project.repro("accept", "--reason", f"{name} needs {width}")
        project.git("add", "-A")
        project.git("commit", "-m", name)

    project.git("init", "-b", "main")
    accept("a", 0.1)
    project.git("checkout", "-b", "other")
    accept("a", 0.2)
    project.git("checkout", "main")
    accept("a", 0.3)
    assert project.git("merge", "other") == 1
    project.git("checkout", "--ours", "references/a.yaml")
    project.edit("references/repro.lock", "=======\n", "=======\n    },\n")
    assert project.repro("accept", "--reason", "merged").code == 0
    assert [why for why in (b"a needs 0.2", b"a needs 0.3") if why not in project.lock] == []
