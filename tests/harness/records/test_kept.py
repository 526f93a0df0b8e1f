"""What a run wrote is kept with its record: for `--keep`, for an edited spec, and for shards."""

import os
import shutil

import pytest

from tests.modes import modes
from tests.paper.packages import PLOTS, PLOTS_CSV, computes, judged, verify_program
from tests.project import NEEDS_SHELL

pytestmark = NEEDS_SHELL


def kept_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text().strip() for path in files}


@modes()
def test_keep_copies_out_what_each_run_wrote_even_if_it_failed(project):
    project.write("shipped", "old")
    project.shell("mkdir out; echo a > out/t; echo a > shipped; echo > gone; rm gone; echo 1")
    project.shell("mkdir out; echo b > out/t; exit 1", name="b")
    project.write("study.py", "def f(): return open('figure', 'w').write('c')")
    project.case("expect: 1", "c", "study:f")
    assert project.codes("check --keep kept") == [1]
    wanted = {"out/t": "a", "shipped": "a", "b/out/t": "b", "figure": "c"}
    assert kept_files(project.root / "kept") == wanted
    assert (project.root / "shipped").read_text() == "old"


def test_keep_never_replaces_a_published_table(project):
    table = project.write("t.csv", "v,mean\na,0.52\n")
    keys = "outputs: {t: t.csv}\ntables: [{file: ../t.csv}]"
    project.shell("printf 'v,mean\\na,0.99\\n' > t.csv", keys)
    outcome = project.repro("check", "--keep", ".")
    assert (outcome.code, "holds published numbers" in outcome.text) == (2, True)
    assert "0.52" in table.read_text()


@modes("overlay", "copy")
def test_an_edit_to_outputs_is_judged_on_the_kept_run(project):
    project.write("shipped.json", "4")
    script = "echo 1 > r.json; echo 2 > s.json; cat shipped.json > copy.json"
    project.shell(script, "outputs: {r: r.json}\nexpect: {r: 1}")
    assert project.codes("check") == [0]

    def judged_on(file, *options):
        project.shell(script, f"outputs: {{r: r.json, s: {file}}}\nexpect: {{s: 3}}")
        case = project.cases("check", "--changed", *options)["a"]
        return case["reused"], case["status"]

    assert judged_on("s.json", "--keep", str(project.outside)) == (True, "failed")
    assert kept_files(project.outside)["s.json"] == "2"
    assert judged_on("copy.json") == (True, "error")
    assert judged_on("shipped.json") == (False, "error")


def test_a_run_whose_kept_files_are_lost_is_run_again(project):
    project.shell("echo 1 > r.json; echo 1 > s.json", "outputs: {r: r.json}\nexpect: {r: 1}")
    project.repro("check")
    shutil.rmtree(os.path.join(os.environ["REPRO_CACHE"], "runs"))
    project.edit("references/a.yaml", "r.json", "s.json")
    case = project.cases("check", "--changed")["a"]
    assert (case["reused"], case["status"]) == (False, "passed")


@pytest.mark.parametrize(("mean", "verdict"), [("4.251", "reproduced"), ("7.771", "differences")])
def test_a_paper_s_files_travel_through_shards_and_a_cluster(
    project, scheduler, monkeypatch, mean, verdict
):
    assert verify_program(project, PLOTS, computes("table1.csv", PLOTS_CSV)).code == 0
    project.write("a.py", computes("table1.csv", PLOTS_CSV.replace("4.251", mean)))
    assert judged(project, "check", "--scheduler", scheduler).verdict == verdict
    project.codes("check --shard=1/2 --save=1.jsonl", "check --shard=2/2 --save=2.jsonl")
    monkeypatch.setenv("REPRO_CACHE", str(project.outside))
    assert judged(project, "check", "--from", "1.jsonl", "2.jsonl").verdict == verdict
    assert not (project.root / "table1.csv").exists()
