"""Locks that two branches wrote."""

import pytest

from repro.harness.judge.verdict import Verdict
from repro.harness.lock.file import read_lock
from repro.harness.lock.registries import accepted_seconds, registries
from tests.harness.lock.branches import LOCK, band, commit, library, merge

SPEC = "references/lib.yaml"
RESTRICTED = "tier: restricted\nenv: [TOKEN]\n"


def editing(project, file, old, new, *options):
    return lambda: (project.edit(file, old, new), commit(project, *options))


def reasons(project, name):
    return [given.reason for given in read_lock(project.root / LOCK).history[name]]


def test_an_accept_that_moves_no_number_leaves_a_public_entry_alone(project):
    project.write("references/d.txt", "1")
    library(project, "data: {d: d.txt}\n")
    project.edit(LOCK, '"python": "3', '"python": "2')
    before = project.lock
    project.write("references/d.txt", "2")
    project.write("part_x.py", "import pytest\nX = 1.0000001\n")
    outcome = project.repro("accept")
    assert "nothing has changed in references/repro.lock" in outcome.text
    assert project.lock == before
    assert b".py" not in before


def test_accept_says_that_it_wrote_and_calls_no_library_removed(project):
    library(project)
    project.write("part_x.py", "import pytest\nX = 1.05\n")
    commit(project, "--reason=Up.")
    assert b"pytest" in project.lock
    project.write("part_x.py", "X = 1.0\n")
    text = project.repro("accept", "--reason=Down.").text
    assert "wrote references/repro.lock\nchanged      lib\n    x computed: 1.05 -> 1\n" in text
    assert "removed" not in text


def test_branches_that_each_add_a_case_merge(project):
    library(project)

    def adding(name):
        return lambda: (band(project, name, "1%"), commit(project))

    assert merge(project, adding("new_a"), adding("new_b"))
    assert project.repro("gate").code == 0


def test_branches_that_give_reasons_for_different_cases_merge(project):
    band(project, "a", "1%")
    band(project, "b", "1%")
    library(project)

    def ours():
        (project.root / "references/b.yaml").unlink()
        editing(project, "references/a.yaml", "1%", "2%", "--reason=Ours.")()

    assert merge(project, ours, editing(project, "part_y.py", "2.0", "2.05", "--reason=Theirs."))
    assert project.repro("gate", "--base=main").code == 0
    assert [reasons(project, name) for name in ("a", "b", "lib")] == [["Ours."]] * 2 + [["Theirs."]]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_what_either_side_of_a_conflict_excused_is_not_asked_again(project, style):
    library(project)
    widen = editing(project, SPEC, "1.0, abs: 0.1", "1.0, abs: 0.3", "--reason=Wider.")
    drift = editing(project, "part_y.py", "2.0", "2.05", "--reason=Moved.")
    assert not merge(project, widen, drift, style)
    assert "has a merge conflict" in project.repro("gate").text
    assert project.codes("accept", "gate --base=main") == [0, 0]
    assert reasons(project, "lib") == ["Wider.", "Moved."]


@pytest.mark.parametrize("selection", [[], ["-k", "b"]], ids=["run", "not run"])
def test_a_conflict_excuses_nothing_that_neither_side_accepted(project, selection):
    band(project, "a", "1%")
    band(project, "b", "1%")
    library(project)
    ours, theirs = (
        editing(project, "references/a.yaml", "1%", width, f"--reason=To {width}.")
        for width in ("9%", "3%")
    )
    assert not merge(project, ours, theirs)
    band(project, "a", "20%")
    outcome = project.repro("accept", *selection)
    assert (outcome.code, "from (0.91 to 1.09) to (0.8 to 1.2)" in outcome.text) == (1, True)
    band(project, "a", "9%")
    assert [project.repro("accept", *selection).code, project.repro("gate").code] == [0, 0]


def test_a_conflict_does_not_undo_the_other_side_s_tightening(project):
    library(project)
    tighten = editing(project, SPEC, "1.0, abs: 0.1", "1.0, abs: 0.01")
    drift = editing(project, "part_y.py", "2.0", "2.05", "--reason=Moved.")
    assert not merge(project, tighten, drift)
    project.edit(SPEC, "abs: 0.01", "abs: 0.1")
    outcome = project.repro("accept")
    assert (outcome.code, "x: the band was widened" in outcome.text) == (1, True)


def test_evidence_from_two_branches_never_merges_into_evidence_for_both(project, monkeypatch):
    monkeypatch.setenv("TOKEN", "1")
    library(project, RESTRICTED)
    ours = editing(project, "lib.py", "def f", "UNUSED = 1\ndef f")
    assert not merge(project, ours, editing(project, "part_y.py", "2.0", "4 / 2"))
    monkeypatch.delenv("TOKEN")
    assert project.repro("accept").code == 0
    assert "no evidence" in project.repro("gate").text


def test_git_names_the_file_beside_a_drift(project, monkeypatch, tmp_path_factory):
    project.write("part_z.py", "")
    library(project)
    project.edit("part_x.py", "1.0", "1.05")
    project.git("commit", "-am", "Drift")
    band(project, "other", "1%")
    commit(project, "-k", "other")
    monkeypatch.setenv("REPRO_CACHE", str(tmp_path_factory.mktemp("another machine")))
    assert "since it was accepted, the code changed (part_x.py)\n" in project.repro("gate").text


@pytest.mark.parametrize(
    ("depth", "edit", "cause"),
    [([], "1.0", ""), ([], "1 / 1", "both data and code"), (["--depth=1"], "1 / 1", "nothing shows whether")],
)  # fmt: skip
def test_revised_data_excuses_drift_only_if_git_shows_the_same_code(
    project, monkeypatch, tmp_path_factory, depth, edit, cause
):
    project.write("references/d.txt", "1.0")
    project.write("study.py", "def f(d): return 1.0 * float(d.read_text())")
    project.case("data: {d: d.txt}\nexpect: {value: {value: 1, abs: 0.1}}", run="study:f")
    project.git("init", "-b", "main")
    commit(project)
    project.write("references/d.txt", "1.05")
    project.edit("study.py", "1.0", edit)
    project.git("commit", "-am", "Revise")
    clone = tmp_path_factory.mktemp("clone")
    assert project.git("clone", *depth, project.root.as_uri(), str(clone)) == 0
    monkeypatch.chdir(clone)
    outcome = project.repro("gate")
    assert (outcome.code, (cause or "data drift") in outcome.text) == (int(bool(cause)), True)


def test_a_case_s_time_is_recorded_only_along_with_another_change(project, monkeypatch):
    def accept_after(seconds, width):
        monkeypatch.setattr(Verdict, "seconds", seconds)
        band(project, "a", width)
        assert project.repro("accept").code == 0
        return accepted_seconds(registries([project.root / "references"], []))

    steps = [(0.5, "9%"), (12.3, "9%"), (12.3, "8%"), (20, "7%"), (99, "6%")]
    assert [accept_after(*step).get("a") for step in steps] == [None, None, 12, 12, 99]
