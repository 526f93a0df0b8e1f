import os
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from repro.harness.execute.kinds.steps import run_steps
from repro.harness.execute.task import Setting, Task
from repro.harness.spec.package import Software
from repro.package.environments import prepare


class Package:
    """A package in a scratch folder, whose steps run in place."""

    def __init__(self, top):
        self.top, self.folder = top, top / "package"
        self.folder.mkdir()
        self.software = None

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return self

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run(self, *steps, timeout=120, paths=None):
        folder, self.announced = str(self.folder), []
        scratch = self.top / f"scratch-{len(os.listdir(self.top))}"
        scratch.mkdir()
        task = Task(0, Setting(folder, ()), folder, "", (), "", {}, {}, (), timeout)._replace(
            steps=steps, software=self.software, paths=paths or {}, scratch=str(scratch)
        )
        saved = os.dup(1), os.dup(2)
        with open(scratch / "console", "a+b") as console:
            for stream in (1, 2):
                os.dup2(console.fileno(), stream)
            try:
                return run_steps(task, self.announced.append)
            finally:
                for stream, before in enumerate(saved, 1):
                    os.dup2(before, stream)
                    os.close(before)
                self.printed = (scratch / "console").read_text(encoding="utf-8")


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return Package(tmp_path.resolve())


@pytest.fixture(scope="session")
def may_install():
    if not os.environ.get("REPRO_TEST_INSTALL"):
        pytest.skip("it installs software, which REPRO_TEST_INSTALL=1 allows")


@pytest.fixture
def r_package(may_install, package):
    software = Software(conda=("r-base", "r-knitr", "r-rmarkdown", "r-readr"))
    package.software = prepare(software, package.folder, install=True)
    return package
