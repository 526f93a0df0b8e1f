"""A user's project in a scratch folder, driven as a user drives it."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from xml.etree import ElementTree

import psutil
import pytest

from repro.cli import main

INTERFACES = pytest.mark.parametrize("interface", ["cli", "pytest"])
NEEDS_SHELL = pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
PYTHON = json.dumps(sys.executable)
STUDY = """
def echo(**results):
    return results
"""


@dataclass
class Outcome:
    code: int
    text: str
    log: tuple = ()
    """The lines that tell of slow cases, which come and go with the machine's load."""


@dataclass
class Project:
    root: Path
    capsys: object

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    @property
    def outside(self):
        """A folder beside the project. What a run writes there lasts, so it can carry signals."""
        folder = self.root.with_name(f"{self.root.name}-outside")
        folder.mkdir(exist_ok=True)
        return folder

    def program(self, name, text):
        """Write Python code that has the path of `outside` as OUTSIDE."""
        return self.write(name, f"OUTSIDE = {str(self.outside)!r}\n{dedent(text)}")

    def snapshot(self):
        """All that is in the project: each path with its content, its mode and a file's time."""
        return {
            str(path.relative_to(self.root)): (
                path.lstat().st_mode,
                path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns),
            )
            for path in self.root.rglob("*")
        }

    @contextmanager
    def unchanged(self):
        """Require that the block leaves the project byte for byte as it was."""
        before = self.snapshot()
        yield
        assert self.snapshot() == before

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), encoding="utf-8")

    def case(self, body, name="a", run="study:echo"):
        """`study:echo` returns its parameters as results."""
        if not (self.root / "study.py").exists():
            self.write("study.py", STUDY)
        head = "source: A paper\n" + (f"run: {run}\n" if run else "")
        return self.write(f"references/{name}.yaml", head + dedent(body).lstrip("\n"))

    def shell(self, script, body="expect: 1", name="a"):
        """Write a case that runs a shell script in the project's root."""
        self.write(f"{name}.sh", script)
        return self.case(f"command: [sh, {name}.sh]\ncwd: ..\n{body}", name, run="")

    def repro(self, *arguments):
        self.capsys.readouterr()
        code = main(list(map(str, arguments)))
        lines = "".join(self.capsys.readouterr()).splitlines(keepends=True)
        log = tuple(line for line in lines if line.startswith("ended after "))
        return Outcome(code, "".join(line for line in lines if line not in log), log)

    def cases(self, *arguments):
        """The JSON report's cases by name, without their times."""
        self.repro(*(arguments or ["check"]), "--json", "report.json")
        report = json.loads((self.root / "report.json").read_text())
        return {case["name"]: {**case, "seconds": None} for case in report["cases"]}

    def statuses(self, *arguments):
        return {name: case["status"] for name, case in self.cases(*arguments).items()}

    def computed(self, *arguments):
        """The value of each case's first check."""
        cases = self.cases(*arguments).items()
        return {name: case["checks"][0]["computed"] for name, case in cases}

    def rerun(self):
        """The cases that `check --changed` runs again, each with its notes."""
        cases = self.cases("check", "--changed").items()
        return {name: " ".join(case["notes"]) for name, case in cases if not case["reused"]}

    def codes(self, *commands):
        return [self.repro(*command.split()).code for command in commands]

    def through(self, interface, gate=False):
        """Check or gate, through the CLI or through pytest."""
        if interface == "cli":
            return self.repro("gate" if gate else "check")
        return self.pytest(*(["--repro-gate"] if gate else []))

    def git(self, *arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(command, cwd=self.root, capture_output=True, check=False).returncode

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen(command, **{"cwd": self.root, **pipes, **options})

    def pytest(self, *arguments, typed="", **options):
        process = self.start("pytest", *arguments, stdin=subprocess.PIPE, **options)
        text, _ = process.communicate(typed, timeout=120)
        return Outcome(process.returncode, text)

    def junit(self, *arguments):
        """pytest's outcome, and what each item ended as: (passed, failure or skipped, text)."""
        outcome = self.pytest("--junitxml=junit.xml", *arguments)
        items = {}
        for item in ElementTree.parse(self.root / "junit.xml").iter("testcase"):
            ends = [(child.tag, child.text) for child in item if child.tag != "properties"]
            items[item.get("name")] = ends[0] if ends else ("passed", "")
        return outcome, items

    @property
    def lock(self):
        return (self.root / "references/repro.lock").read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
