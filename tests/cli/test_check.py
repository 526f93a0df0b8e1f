import json
import os
import signal

import jsonschema
import pytest
import yaml

from repro.harness.project.home import bundled_registry
from tests.project import is_gone, wait_until

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


def test_a_failure_shows_every_miss(project):
    project.case(
        """
        params: {x: 0.51, y: 7, z: 1}
        expect:
          x: 0.50
          y: {value: 6, abs: 0.5}
          z: 1
        invariants:
          - x > y
        """,
        "my paper",
    )
    outcome = project.repro("check")
    assert outcome.code == 1
    assert outcome.text.splitlines() == [
        "FAILED       my paper",
        "    x: published 0.50, computed 0.51, band 0.495 to 0.505 (references/my paper.yaml:5)",
        "    y: published 6, computed 7, band 5.5 to 6.5 (references/my paper.yaml:6)",
        "    invariant x > y: false with x = 0.51, y = 7 (references/my paper.yaml:9)",
        "    source: A paper",
        "    spec: references/my paper.yaml:1",
        "    rerun: repro check 'references/my paper.yaml' -k 'my paper'",
        "",
        "grades: 1 as printed, 1 off in the last digit, 1 different",
        "cases: 1 failed",
        "check FAILED: 1 reproduced, 0 disputed, 2 failed, 0 not checked (invariants: 1 failed)",
    ]


def test_a_near_miss_shows_enough_digits(project):
    project.case("params: {x: 0.505000001}\nexpect: {x: 0.50}")
    assert "computed 0.505000001," in project.repro("check").text


def test_a_disputed_number_is_reported_apart(project):
    project.case("params: {x: 2}\nexpect: {x: {value: 1, disputed: It is two., ours: 2}}")
    outcome = project.repro("check")
    assert outcome.code == 0
    assert outcome.text.startswith("disputed     a\n    disputed x: published 1, computed 2")
    assert outcome.text.endswith("0 reproduced, 1 disputed, 0 failed, 0 not checked\n")


def test_json(project):
    project.case(
        "protocol: in_sample\nparams: {x: 0.5, protocol: in_sample}\n"
        "expect: {x: {min: 0.1, value: 0.4}}\ninvariants: [x < 1]"
    )
    case = project.cases()["a"]
    assert json.loads((project.root / "report.json").read_text())["format"] == 1
    assert (case["status"], case["source"], case["protocol"]) == ("passed", "A paper", "in_sample")
    keys = "name", "status", "published", "computed", "low", "high"
    assert [[check[key] for key in keys] for check in case["checks"]] == [
        ["x", "passed", 0.4, 0.5, 0.1, None],
        ["x < 1", "passed", None, None, None, None],
    ]
    project.edit("references/a.yaml", "x: 0.5", "x: 0.6")
    assert project.cases()["a"]["config_hash"] != case["config_hash"]


def test_k_selects_and_a_misspelt_k_is_an_error(project):
    project.case("params: {x: 1}\nexpect: {x: 1}", "table1")
    project.case("params: {x: 2}\nexpect: {x: 1}", "figure")
    assert project.repro("check", "-k", "TABLE").code == 0
    outcome = project.repro("check", "-k", "table1", "-k", "figrue")
    assert outcome.code == 2
    assert "did you mean 'figure'?" in outcome.text


def test_list_runs_nothing(project):
    project.case("expect: {x: 1, y: 2}", run="no_such:module")
    outcome = project.repro("list")
    assert outcome.code == 0
    assert outcome.text.split()[6:] == [
        "a",
        "public",
        "2",
        "0",
        "references/a.yaml:1",
        "A",
        "paper",
    ]


def test_the_schema_admits_the_bundled_files_and_no_unknown_key(project):
    validator = jsonschema.Draft202012Validator(json.loads(project.repro("schema").text))
    for file in bundled_registry().glob("*.yaml"):
        validator.validate(yaml.safe_load(file.read_text(encoding="utf-8")))
    assert not validator.is_valid({"expect": {"x": {"value": 1, "tol": 1}}})


def test_bundled_from_an_empty_folder(project):
    outcome = project.repro("check", "--bundled", "-k", "longley", "-k", "ff2015")
    assert outcome.code == 0
    assert "21 reproduced, 0 disputed, 0 failed, 25 not checked" in outcome.text
    assert "`repro fetch` downloads it from https://mba.tuck" in outcome.text


def test_fama_french_on_two_vintages(project, outside_data):
    vintages = set()
    for folders in (["pinned"], ["revised", "pinned"]):
        arguments = [
            "check",
            "--bundled",
            "-k",
            "ff2015",
            *(f"--data-dir={outside_data / f}" for f in folders),
        ]
        cases = project.cases(*arguments).values()
        statuses = [c["status"] for case in cases for c in case["checks"] if c["published"]]
        assert (statuses.count("passed"), statuses.count("disputed"), len(statuses)) == (23, 2, 25)
        vintages |= {case["data_vintage"] for case in cases}
    assert len(vintages) == 4


@posix
@pytest.mark.parametrize(
    ("arguments", "sent", "code"),
    [
        (["repro", "check"], "SIGINT", 130),
        (["pytest"], "SIGINT", 2),
        (["repro", "check"], "SIGKILL", -9),
    ],
)
def test_stopping_a_run_leaves_no_process(project, arguments, sent, code):
    project.program(
        "study.py",
        """
        import os, pathlib, subprocess, time
        def f():
            child = subprocess.Popen(["sleep", "100"], start_new_session=True)
            os.chdir(OUTSIDE)
            pathlib.Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}")
            os.rename("pids.tmp", "pids")
            time.sleep(100)
        """,
    )
    project.case("expect: {x: 1}", run="study:f")
    process = project.start(
        *arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_until((project.outside / "pids").exists)
    process.send_signal(getattr(signal, sent))
    assert "Traceback" not in process.communicate(timeout=30)[0]
    assert process.returncode == code
    wait_until(lambda: all(map(is_gone, (project.outside / "pids").read_text().split())))


@posix
def test_a_terminal_gets_a_progress_bar(project, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    project.case("params: {x: 1}\nexpect: {x: 1}")
    screen, terminal = os.openpty()
    process = project.start("repro", "check", stderr=terminal)
    assert "running" not in process.communicate()[0]
    assert b"running" in os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)


def test_a_plain_check_imports_no_numpy(project):
    project.write("study.py", "import sys\ndef f(): return {'heavy': int('numpy' in sys.modules)}")
    project.case("expect: {heavy: 0}", run="study:f")
    assert project.start("repro", "check", "--in-process").wait() == 0


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pyproject.toml", '[tool.pytest.ini_options]\nrepro_paths = ["references", "my papers"]'),
        ("pyproject.toml", '[tool.pytest]\nrepro_paths = ["references", "my papers"]'),
        ("pytest.ini", '[pytest]\nrepro_paths =\n  references\n  "my papers"'),
        ("setup.cfg", '[tool:pytest]\nrepro_paths = references "my papers"'),
    ],
)
def test_the_cli_reads_repro_paths_from_any_folder_of_the_project(project, monkeypatch, file, text):
    project.write(file, text)
    project.case("params: {x: 1}\nexpect: {x: 1}")
    project.case("params: {x: 2}\nexpect: {x: 1}", "../my papers/b")
    monkeypatch.chdir("references")
    assert "cases: 1 failed, 1 passed" in project.repro("check").text
