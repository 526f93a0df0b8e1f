"""The registries that pytest's configuration names."""

from pathlib import Path

import pytest

from repro.harness.errors import UsageError
from repro.harness.project.settings import default_paths


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pytest.toml", '[pytest]\nrepro_paths = ["a", "b c"]'),
        (".pytest.toml", '[pytest]\nrepro_paths = ["a", "b c"]'),
        ("pyproject.toml", '[tool.pytest]\nrepro_paths = ["a", "b c"]'),
        ("pyproject.toml", "[tool.pytest.ini_options]\nrepro_paths = \"a 'b c'\""),
        ("pytest.ini", "[pytest]\nrepro_paths = a 'b c'\nlog_format = %(message)s"),
        (".pytest.ini", "[pytest]\nrepro_paths = a 'b c'"),
        ("tox.ini", "[tox]\n[tox]\n[pytest]\nrepro_paths = a 'b c'"),
        ("setup.cfg", "[tool:pytest]\nrepro_paths = a 'b c'"),
    ],
)
def test_repro_paths_is_read_wherever_pytest_reads_it(project, monkeypatch, file, text):
    project.write(file, text)
    monkeypatch.chdir(project.write("inner/setup.cfg", "not even a section").parent)
    assert default_paths() == [project.root / "a", project.root / "b c"]


@pytest.mark.parametrize(
    ("file", "text"),
    [("pytest.ini", ""), ("pyproject.toml", "[tool.pytest]"), ("tox.ini", "[pytest]\n# no repro_paths")],
)  # fmt: skip
def test_the_nearest_pytest_configuration_ends_the_search(project, monkeypatch, file, text):
    project.write("pytest.ini", "[pytest]\nrepro_paths = outer")
    project.write("inner/setup.cfg", "")
    monkeypatch.chdir(project.write(f"inner/{file}", text).parent)
    assert default_paths() == [Path("references")]


def test_a_configuration_that_cannot_be_read_is_an_error(project):
    project.write("pyproject.toml", "repro_paths = [")
    with pytest.raises(UsageError, match="cannot read repro_paths in pyproject"):
        default_paths()
