"""A report destroys nothing, and never outlives the run that it describes."""

import os

import pytest

REPORTS = ["--json=r.json", "--html=r.html", "--markdown", "r.md"]


@pytest.fixture
def green(project):
    project.case("params: {x: 1}\nexpect: {x: 1}")
    assert project.repro("accept").code == 0
    return project


@pytest.mark.parametrize(
    "name", ["references/a.yaml", "references/repro.lock", "study.py", "run.log"]
)
def test_a_file_that_is_no_report_is_left_alone(green, name):
    green.write("run.log", "an hour's work")
    before = (green.root / name).read_bytes()
    assert green.repro("check", "--json", name).code == 2
    assert (green.root / name).read_bytes() == before


def test_a_report_cannot_become_a_spec(green):
    assert green.repro("check", "--json", "references/new.yaml").code == 2


@pytest.mark.parametrize("fault", ["spec", "selection", "usage", "other path"])
def test_a_run_that_ends_early_leaves_no_old_report(green, fault):
    assert green.codes(*[" ".join(["check", *REPORTS])] * 2) == [0, 0]
    if fault == "spec":
        green.edit("references/a.yaml", "expect", "expcet")
    extra = {"selection": ["-k", "none"], "usage": ["--jbos=2"], "other path": ["--save=study.py"]}
    try:
        assert green.repro("check", *REPORTS, *extra.get(fault, [])).code == 2
    except SystemExit as stop:
        assert (fault, stop.code) == ("usage", 2)
    assert list(green.root.glob("r.*")) == []


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
@pytest.mark.parametrize("target", ["/dev/stdout", "log"])
def test_a_report_is_added_to_the_log_that_it_is_sent_to(green, target):
    log = green.write("log", "earlier\n")
    with log.open("a") as stream:
        assert green.start("repro", "check", "--json", target, stdout=stream).wait() == 0
    lines = log.read_text().splitlines()
    assert (lines[0], lines[-2][:12], lines[-1][:12]) == ("earlier", "check passed", '{"format": 1')


def test_the_summary_of_a_ci_step_is_added_to(green, monkeypatch):
    summary = green.write("summary", "# Build\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    assert green.repro("gate", "--markdown", summary).code == 0
    assert summary.read_text().startswith("# Build\n## repro gate passed")


def test_notes_that_start_like_a_report_are_left_alone(project):
    project.case("params: {x: 1}\nexpect: {x: 1}")
    notes = project.write("notes.md", "## repro notes\n\nThree weeks of my own notes.\n")
    assert project.repro("check", "--markdown", "notes.md").code == 2
    assert "Three weeks" in notes.read_text()
