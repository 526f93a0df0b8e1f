"""`repro gate --base`, which a lock that was deleted and written anew does not get past."""

import pytest

from tests.harness.lock.branches import LOCK, band, commit, library

SPEC = "references/lib.yaml"


@pytest.fixture
def branch(project):
    band(project, "a", "1%")
    library(project)
    project.git("checkout", "-b", "change")
    return project


def reset(project):
    (project.root / LOCK).unlink()
    assert project.codes("accept", "gate") == [0, 0]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("references/a.yaml", "1%", "70%", "since main, weaker: x: the band was widened"),
        ("part_y.py", "2.0", "2.05", "since main, drift on the same data: y moved from 2 to 2.05"),
        ("references/a.yaml", "params", "name: b\nparams", "weaker than at main: the case a was removed"),
    ],
    ids=["band", "drift", "case"],
)  # fmt: skip
def test_a_reset_needs_a_reason(branch, file, old, new, cause):
    branch.edit(file, old, new)
    reset(branch)
    outcome = branch.repro("gate", "--base=main")
    assert (outcome.code, cause in outcome.text) == (1, True)
    assert "`repro accept --base main --reason TEXT`" in outcome.text
    steps = "accept --base=main", "accept --base=main --reason=Why.", "gate --base=main"
    assert branch.codes(*steps) == [1, 0, 0]


def test_reasons_given_step_by_step_are_enough(branch):
    for width in ("2%", "4%"):
        band(branch, "a", width)
        commit(branch, f"--reason=To {width}.")
    (branch.root / SPEC).unlink()
    commit(branch, "--reason=Gone.")
    assert branch.repro("gate", "--base=main").code == 0


def test_a_reason_after_a_reset_covers_only_what_it_was_given_for(branch):
    band(branch, "a", "70%")
    reset(branch)
    band(branch, "a", "71%")
    commit(branch, "--reason=A hair wider.")
    assert "from (0.99 to 1.01) to (0.29 to 1.71)" in branch.repro("gate", "--base=main").text


def test_a_reason_that_the_base_has_already_excuses_nothing_again(branch):
    band(branch, "a", "5%")
    commit(branch, "--reason=Once.")
    band(branch, "a", "1%")
    commit(branch)
    branch.git("checkout", "HEAD~1", "--", "references")
    assert branch.codes("gate", "gate --base=HEAD") == [0, 1]


def test_a_registry_that_moved_is_still_held_to_its_old_lock(branch):
    band(branch, "a", "70%")
    (branch.root / LOCK).unlink()
    (branch.root / "references").rename(branch.root / "refs")
    assert branch.codes("accept refs", "gate refs", "gate refs --base=main") == [0, 0, 1]


@pytest.fixture
def two(project):
    """Two registries that `repro_paths` names, and a lock that is only a test's file."""
    band(project, "b", "1%")
    (project.root / "references").rename(project.root / "slow")
    band(project, "a", "1%")
    project.write("pytest.ini", "[pytest]\nrepro_paths = references slow")
    project.write("tests/files/repro.lock", "not a lock")
    project.git("init", "-b", "main")
    commit(project)
    return project


@pytest.mark.parametrize("fate", ["kept", "deleted", "moved"])
def test_a_registry_that_left_repro_paths_needs_a_reason(two, fate):
    two.edit("pytest.ini", " slow", "")
    if fate != "kept":
        (two.root / "slow").rename(two.root / "old" if fate == "moved" else two.outside / "old")
    outcome = two.repro("gate", "--base=main")
    assert (outcome.code, "case b was removed from ../slow/b.yaml" in outcome.text) == (1, True)
    steps = "accept --base=main", "accept --base=main --reason=Why.", "gate --base=main"
    assert two.codes(*steps) == [1, 0, 0]


def test_a_deleted_registry_needs_a_reason_where_the_command_names_the_others(two):
    two.git("rm", "pytest.ini")
    commit(two, "references", "slow")
    assert two.repro("gate", "references", "--base=main").code == 0
    two.git("rm", "-r", "slow")
    assert two.repro("gate", "references", "--base=main").code == 1


def test_a_case_that_joined_another_registry_is_held_to_its_old_entry(two):
    two.edit("pytest.ini", " slow", "")
    two.git("mv", "slow/b.yaml", "references")
    two.git("rm", "-r", "slow")
    assert two.codes("accept", "gate --base=main") == [0, 0]
    band(two, "b", "70%")
    reset(two)
    assert "since main, weaker: x: the band was widened" in two.repro("gate", "--base=main").text


def test_the_deleted_lock_of_another_project_in_the_repository_does_not_count(two):
    two.edit("pytest.ini", " slow", "")
    two.write("slow/pyproject.toml", "")
    commit(two)
    two.git("rm", "slow/repro.lock")
    assert two.repro("gate", "--base=main").code == 0


def test_a_reset_hides_no_drift_of_a_case_that_is_carried_over(project, monkeypatch):
    monkeypatch.setenv("TOKEN", "1")
    library(project, "tier: restricted\nenv: [TOKEN]\n")
    project.edit("part_y.py", "2.0", "2.05")
    reset(project)
    monkeypatch.delenv("TOKEN")
    assert project.repro("gate").code == 0
    assert "y moved from 2 to 2.05" in project.repro("gate", "--base=main").text


def test_the_branch_that_adopts_the_gate_passes(project):
    project.git("init", "-b", "main")
    project.git("commit", "--allow-empty", "-m", "Start")
    band(project, "a", "1%")
    assert project.codes("accept", "gate --base=main") == [0, 0]


def test_a_shallow_clone_that_lacks_the_revision_is_an_error(branch, monkeypatch, tmp_path_factory):
    branch.git("commit", "--allow-empty", "-m", "More")
    clone = tmp_path_factory.mktemp("clone")
    assert branch.git("clone", "--depth=1", branch.root.as_uri(), str(clone)) == 0
    monkeypatch.chdir(clone)
    outcome = branch.repro("gate", "--base=origin/main")
    assert (outcome.code, "this clone is shallow" in outcome.text) == (2, True)


def test_a_base_outside_git_is_an_error(project):
    band(project, "a", "1%")
    assert project.codes("accept", "gate --base=main") == [0, 2]
