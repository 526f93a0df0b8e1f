"""Any split into shards gives the verdicts of one run, and nothing less passes the gate."""

import shutil

import pytest

STUDY = """
def f(n, file=None):
    print(n, file=open(f"{OUTSIDE}/calls", "a"))
    return {"x": 1 / n, "nan": float("nan"), "list": [n, "text", True]}
def noisy(rng): return {"x": rng.normal(1)}
"""
SPEC = """
cases:
  - {name: one, params: {n: 1}, expect: {x: 1, nan: {is: nan}, list: [1, {is: text}, {is: true}]}}
  - {name: same, params: {n: 1}, expect: {x: 1.0}}
  - {name: grid, matrix: {n: [2, 4, 5]}, expect: {x: {max: 0.5}}, invariants: [decreasing(x)]}
  - {name: random, run: "study:noisy", replicates: 20, expect: {x: {min: 0}}}
  - {name: data, params: {n: 1}, tier: restricted, data: {file: x.txt}, expect: {x: 1}}
"""
DATA = "--data-dir=.data"


@pytest.fixture
def suite(project):
    project.program("study.py", STUDY)
    project.write(".data/x.txt", "1")
    project.case(SPEC, run="study:f")
    return project


def shards(project, count, *options):
    files = [f"shard{number}.jsonl" for number in range(1, count + 1)]
    for number, file in enumerate(files, 1):
        project.repro("check", f"--shard={number}/{count}", f"--save={file}", *options)
    return files


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_any_split_gives_the_verdicts_of_one_run_and_runs_each_run_once(suite, count):
    suite.edit(
        "references/a.yaml",
        "cases:",
        "cases:\n  - {name: wrong, params: {n: 3}, expect: {x: 1}}\n  - {name: crash, params: {n: 0}, expect: {x: 1}}",
    )
    whole = suite.cases("check", DATA)
    calls = sorted((suite.outside / "calls").read_text().split())
    (suite.outside / "calls").unlink()
    assert suite.cases("check", "--from", *shards(suite, count, DATA)) == whole
    assert sorted((suite.outside / "calls").read_text().split()) == calls


@pytest.fixture
def saved(suite):
    files = shards(suite, 2, DATA)
    (suite.outside / "calls").unlink()
    assert suite.repro("accept", "--from", *files).code == 0
    return files


def test_accept_and_gate_run_nothing_and_work_in_another_checkout(
    suite, saved, tmp_path_factory, monkeypatch
):
    monkeypatch.chdir(shutil.copytree(suite.root, tmp_path_factory.mktemp("ci") / "checkout"))
    monkeypatch.setenv("REPRO_CACHE", str(tmp_path_factory.mktemp("other-cache")))
    assert suite.repro("gate", "--from", *saved).code == 0
    assert not (suite.outside / "calls").exists()
    assert "carried over data" in suite.repro("gate").text


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("shard1.jsonl", None, "cannot read shard1.jsonl"),
        ("shard1.jsonl", lambda text: "", "shard1.jsonl is damaged"),
        ("shard1.jsonl", lambda text: text[:-20], "shard1.jsonl is damaged"),
        (
            "shard1.jsonl",
            lambda text: text.replace('"x": 1.0', '"x": 1.01'),
            "is not as it was written",
        ),
        ("shard1.jsonl", lambda text: "".join(text.splitlines(True)[:-1]), "no saved record"),
        ("study.py", lambda text: text + "x = 1", "study.py has changed"),
        ("numpy.py", lambda text: "x = 1", "numpy.py is new"),
        (".data/x.txt", lambda text: "2", "its data file has changed"),
        (
            "references/a.yaml",
            lambda text: text.replace("replicates: 20", "replicates: 21"),
            "no saved record",
        ),
    ],
)
@pytest.mark.parametrize("command", ["gate", "accept"])
def test_records_that_are_missing_damaged_or_stale_are_red(
    suite, saved, command, file, change, cause
):
    path, before = suite.root / file, suite.lock
    if change:
        path.write_text(change(path.read_text() if path.exists() else ""))
    else:
        path.unlink()
    outcome = suite.repro(command, DATA, "--from", *saved)
    assert (outcome.code, cause in outcome.text, suite.lock) == (1, True, before)


def test_a_shard_that_is_left_out_is_red_even_for_a_case_that_could_be_carried_over(suite, saved):
    assert "unavailable" not in suite.statuses("gate", "--from", saved[0]).values()
    assert suite.repro("gate", "--from", saved[0]).code == 1


def test_a_case_that_no_shard_could_run_is_carried_over_unless_its_data_is_here(suite, saved):
    files = shards(suite, 2)
    assert "carried over data" in suite.repro("gate", "--from", *files).text
    assert suite.repro("gate", DATA, "--from", *files).code == 1


def test_reused_records_are_no_evidence(suite, saved):
    files = shards(suite, 1, DATA, "--changed")
    assert [suite.repro(command, "--from", *files).code for command in ("check", "gate")] == [0, 1]


def test_two_records_of_one_run_must_agree(project):
    project.write("study.py", "import random\ndef f(): return random.random()")
    project.case("expect: {value: {min: 0}}", run="study:f")
    project.codes("check --save=a", "check --save=b")
    assert "disagree" in project.repro("check", "--from", "a", "b").text


def test_a_shard_is_red_for_its_own_part_of_a_matrix(suite):
    suite.edit("references/a.yaml", "[2, 4, 5]", "[0, 4, 5]")
    assert suite.codes("check --shard=1/2 --save=a", "check --shard=2/2 --save=b") == [0, 1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check --shard=1/2", "no one shard can judge it"),
        ("check --save=a --in-process", "cannot show what it depended on"),
        ("check --from a --changed", "--from runs nothing"),
        ("check --save=study.py", "is no report"),
        ("gate --json=a --from a", "named twice"),
    ],
)
def test_options_that_would_lose_something_are_refused(suite, words, cause):
    outcome = suite.repro(*words.split())
    assert (outcome.code, cause in outcome.text) == (2, True)
