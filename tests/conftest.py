import pytest

from tests.project import Project


@pytest.fixture
def project(tmp_path, tmp_path_factory, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("REPRO_DATA", raising=False)
    monkeypatch.setenv("REPRO_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:hypothesispytest")
    # The suite fills the cores by itself. A test that is about parallel runs passes --jobs.
    monkeypatch.setattr("repro.harness.execute.runners.pool.cores", lambda: 1)
    return Project(tmp_path, capsys)
