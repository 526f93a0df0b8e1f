import os
import shutil
from contextlib import closing

import pytest

from repro.harness.cache import Store
from tests.harness.sessions import WITH_DATA, accept
from tests.modes import DISABLED, allows

STUDY = """
import helper

def f(file, scale=1):
    return {"x": helper.FACTOR * float(file.read_text()), "y": 2.0, "z": 3.5, "protocol": "in_sample"}

g = f
"""
SPEC = """
tier: restricted
protocol: in_sample
params: {scale: 1}
data: {file: x.txt}
expect:
  x: {value: 1.0, abs: 0.1}
  y: {value: 2.0, abs: 0.1}
  z: {value: 3.0, disputed: It is 3.5., ours: {value: 3.5, abs: 0.1}}
invariants:
  - x < y
"""


@pytest.fixture
def accepted(project):
    project.write("study.py", STUDY)
    project.write("helper.py", "FACTOR = 1.0\n")
    project.write("data/x.txt", "1.0")
    project.case(SPEC, run="study:f")
    project.write("other.py", "def f(): return {'n': 1}\n")
    project.case("expect: {n: 1}", "b", "other:f")
    assert project.repro("accept", "--data-dir=data", "--jobs=1").code == 0
    return project


@pytest.fixture
def library(project, tmp_path_factory, monkeypatch):
    """Installs a version of a library whose distribution has another name."""
    site = tmp_path_factory.mktemp("env") / "site-packages"
    site.mkdir()
    monkeypatch.syspath_prepend(site)

    def install(version, value):
        for old in site.glob("*-info"):
            shutil.rmtree(old)
        (site / f"py_solver-{version}.dist-info").mkdir()
        (site / f"py_solver-{version}.dist-info/RECORD").write_text("solver.py,,")
        (site / "solver.py").write_text(f"X = {value}")

    install("1.17.1", 1.0)
    project.write("study.py", "import solver\ndef f(): return solver.X")
    return install


@pytest.fixture
def mode(request, monkeypatch):
    """See `tests.modes.modes`."""
    disabled = DISABLED[request.param]
    for part in ("overlay", "observer"):
        if part not in disabled and not allows(part):
            pytest.skip(f"this machine allows no {part}")
    monkeypatch.setenv("REPRO_DISABLE", disabled)
    return request.param


@pytest.fixture
def observer():
    if not allows("observer"):
        pytest.skip("this machine allows no observer")
    if "observer" in os.environ.get("REPRO_DISABLE", ""):
        pytest.skip("REPRO_DISABLE turns the observer off")


@pytest.fixture
def inner(project, monkeypatch):
    """A git repository that ignores `vendor`, with room beside it."""
    project.write("inner/.gitignore", "vendor\n")
    project.root /= "inner"
    monkeypatch.chdir(project.root)
    project.git("init")
    return project


@pytest.fixture
def store(project):
    with closing(Store()) as store:
        yield store


@pytest.fixture
def scheduler():
    """The address of a Dask cluster whose one worker is a thread of this process."""
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    threads = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp"}
    with distributed.LocalCluster(**threads, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def locked(project):
    project.case(WITH_DATA)
    project.write("references/d.csv", "1")
    assert accept(a=10) == []
    return project
