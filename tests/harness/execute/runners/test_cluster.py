import psutil
import pytest

from tests.project import is_gone, wait_until

distributed = pytest.importorskip("distributed")

STUDY = """
import os, sys, time
import psutil

def noisy(rng):
    return {"x": rng.normal(1)}

def fixed(x):
    with open(f"{OUTSIDE}/pids", "a") as pids:
        print(os.getpid(), file=pids)
    return {"x": x}

def crashes():
    os._exit(0)

def hangs():
    time.sleep(100)

def loses_its_worker():
    if os.path.exists(f"{OUTSIDE}/kill"):
        os.remove(f"{OUTSIDE}/kill")
        psutil.Process().parents()[2 if sys.platform == "linux" else 1].kill()  # Dask's process.
        time.sleep(100)
    return {"x": 1}
"""
OPTIONS = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
CASES = """
expect: {x: {value: 1, abs: 0.5}}
cases:
  - {name: random, run: "study:noisy", replicates: 200}
  - {name: lost, run: "study:loses_its_worker"}
  - {name: right, params: {x: 1}}
  - {name: wrong, params: {x: 2}}
  - {name: crash, run: "study:crashes"}
  - {name: hang, run: "study:hangs", timeout: 0.5}
"""


@pytest.fixture
def cluster():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **OPTIONS) as cluster:
        yield cluster


def test_a_cluster_gives_the_local_verdicts_even_if_it_loses_a_worker(project, cluster):
    project.program("study.py", STUDY)
    project.case(CASES, run="study:fixed")
    local = project.cases()
    assert [case["status"] for case in local.values()] == ["passed"] * 3 + [
        "failed",
        "error",
        "error",
    ]
    remote = ["check", "--scheduler", cluster.scheduler_address]
    assert project.cases(*remote) == local

    workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]
    (project.outside / "kill").touch()
    assert project.cases(*remote) == local
    assert sum(is_gone(worker.pid) for worker in workers) == 1

    project.edit("study.py", 'return {"x": x}', 'return {"x": 1}')
    assert project.cases(*remote, "-k", "wrong")["wrong"]["status"] == "passed"
    wait_until(lambda: all(map(is_gone, (project.outside / "pids").read_text().split())))


def test_losing_the_last_worker_is_an_error(project, monkeypatch):
    monkeypatch.setattr("repro.harness.execute.runners.cluster.SECONDS_WITHOUT_WORKERS", 0.5)
    project.program("study.py", STUDY)
    (project.outside / "kill").touch()
    project.case("expect: {x: 1}", run="study:loses_its_worker")
    with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **OPTIONS) as empty:
        address = empty.scheduler_address
        worker = project.start(
            "distributed.cli.dask_worker",
            address,
            "--no-nanny",
            "--no-dashboard",
            "--host=127.0.0.1",
        )
        outcome = project.repro("check", "--scheduler", address)
        worker.communicate()
    assert outcome.code == 1
    assert "the cluster has no worker left" in outcome.text
