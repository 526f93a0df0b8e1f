"""Files that are older than their run, or that two cases or two branches have in common."""

import json
import os

import pytest

from tests.project import PYTHON

TABLE = "row,b\nx,0.52\n"


def command(code):
    return f"command: [{PYTHON}, -S, -c, {json.dumps(code)}, '{{n}}']\n"


@pytest.mark.parametrize("call", ["shutil.copy2", "os.rename", "os.link", "os.symlink"])
def test_an_old_file_that_is_put_in_place_is_stale(project, call):
    os.utime(project.write("references/shipped.csv", TABLE), (1e9, 1e9))
    code = f"import os, shutil; {call}('shipped.csv', 't.csv')"
    project.case(command(code) + "outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", run="")
    outcome = project.repro("check")
    assert (outcome.code, "older than this run" in outcome.text) == (1, True)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("run: study:echo\ntables: [{file: t.csv}]", "holds published numbers"),
        ("outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", "would depend on which goes first"),
        ("run: study:echo\ndata: {d: t.csv}\nexpect: {x: 1}", "is the output t of a"),
    ],
)
def test_a_file_that_another_case_writes_is_no_source(project, keys, cause):
    project.write("references/t.csv", TABLE)
    project.case(command("") + "outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", run="")
    project.case(keys, "b", run="")
    outcome = project.repro("check")
    assert (outcome.code, cause in outcome.text) == (2, True)


def test_one_path_is_claimed_however_it_is_spelt(project):
    code = "import os, time; os.mkdir('busy'); time.sleep(0.4); os.rmdir('busy'); open('1.json', 'w').write('1')"
    project.case(command(code) + "outputs: {r: 1.json}\nexpect: {r: 1}", run="")
    project.case(
        command(code) + "params: {n: 1}\noutputs: {r: '{n}.json'}\nexpect: {r: 1}", "b", run=""
    )
    assert project.codes("check --jobs 2") == [0]


def test_a_conflict_whose_markers_cut_across_entries_loses_no_reason(project):
    def accept(name, width):
        project.case(f"params: {{x: 1}}\nexpect: {{x: {{value: 1, abs: {width}}}}}", name)
        project.repro("accept", "--reason", f"{name} needs {width}")
        project.git("add", "-A")
        project.git("commit", "-m", name)

    project.git("init", "-b", "main")
    accept("a", 0.1)
    project.git("checkout", "-b", "other")
    accept("a", 0.2)
    project.git("checkout", "main")
    accept("b", 0.1)
    accept("b", 0.3)
    assert project.git("merge", "other") == 1
    project.edit("references/repro.lock", "=======\n", "=======\n    },\n")
    assert project.repro("accept", "--reason", "merged").code == 0
    assert [why for why in (b"a needs 0.2", b"b needs 0.3") if why not in project.lock] == []


@pytest.mark.parametrize("option", ["--json", "--save"])
def test_a_report_never_takes_the_place_of_an_output(project, option):
    project.case(
        command("open('r.json', 'w').write('1')") + "outputs: {r: r.json}\nexpect: {r: 1}", run=""
    )
    assert project.codes(f"check {option} references/r.json") == [2]
