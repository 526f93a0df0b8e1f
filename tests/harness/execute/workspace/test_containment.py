"""Under `offline: true` a run has no network, no secrets and no way to write outside."""

import os
import socket
from functools import cache

import pytest

from repro.harness.execute.worker import can_contain
from tests.modes import modes

STUDY = """
import os, socket, tempfile

def reaches(family, address):
    with socket.socket(family) as client:
        return int(client.connect_ex(address) == 0)

def port(number): return reaches(socket.AF_INET, ("127.0.0.1", number))
def file(path): return reaches(socket.AF_UNIX, path)

def own():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return port(server.getsockname()[1])

def writes():
    for folder in (OUTSIDE, os.path.expanduser("~")):
        try:
            open(f"{folder}/new", "w").close()
            os.remove(f"{folder}/precious")
        except OSError:
            pass
    with tempfile.TemporaryFile() as temporary, open("made", "w") as made:
        return temporary.write(b"1") * made.write("1")

def has(name): return int(name in os.environ)
"""
is_containable = cache(can_contain)


@pytest.fixture
def study(project, mode):
    if "overlay" in mode and not is_containable():
        pytest.skip("this machine cannot contain a run")
    project.program("study.py", STUDY)
    return project


def with_and_without(project, function, params="{}"):
    """Return what the function gives as a plain run, and as a contained one."""
    cases = "cases: [{name: contained, offline: true}, {name: plain}]"
    project.case(
        f"params: {params}\nexpect: {{value: {{min: 0}}}}\n{cases}", run=f"study:{function}"
    )
    found = project.computed()
    return found["plain"], found["contained"]


@modes("overlay", "unobserved-overlay")
def test_it_reaches_its_own_server_and_no_other(study):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert with_and_without(study, "port", {"number": server.getsockname()[1]}) == (1, 0)
    assert with_and_without(study, "own") == (1, 1)


@modes("overlay")
def test_it_cannot_reach_a_server_through_a_socket_file(study, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.create_server(path, family=socket.AF_UNIX):
        assert with_and_without(study, "file", {"path": path}) == (1, 0)


@modes("overlay", "unobserved-overlay")
def test_nothing_that_it_writes_outside_lasts(study, monkeypatch):
    (home := study.outside / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for folder in (study.outside, home):
        (folder / "precious").touch()
    study.case("offline: true\nexpect: 1", run="study:writes")
    assert study.codes("check") == [0]
    assert (sorted(os.listdir(study.outside)), os.listdir(home)) == (
        ["home", "precious"],
        ["precious"],
    )


@modes("overlay", "unobserved-copy")
def test_it_gets_no_secret_but_those_that_its_spec_names(study, monkeypatch):
    variables = {
        "GITHUB_TOKEN": 0,
        "AWS_SECRET_ACCESS_KEY": 0,
        "PGPASSWORD": 0,
        "DATABASE": 0,
        "WRDS_API_KEY": 1,
        "GIT_AUTHOR_NAME": 1,
    }
    for name in variables:
        monkeypatch.setenv(name, "db://me:word@host.invalid" if name == "DATABASE" else "x")
    keys = f"matrix: {{name: {list(variables)}}}\nexpect: {{value: {variables}}}"
    study.case(f"offline: true\nenv: [WRDS_API_KEY]\n{keys}", run="study:has")
    assert study.codes("check") == [0]


@modes("copy")
def test_where_it_cannot_be_contained_that_is_said_before_and_after(study):
    study.case("offline: true\nparams: {name: PATH}\nexpect: 1", run="study:has")
    text = study.repro("check").text
    assert "warning: this system cannot contain the package" in text
    assert "cannot contain" in " ".join(study.cases()["a"]["notes"])
