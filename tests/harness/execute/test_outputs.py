"""Programs that write files."""

import pytest

from tests.modes import modes
from tests.project import PYTHON

TABLE = "tables:\n  - text: |\n      row, b\n      x, 0.52\n"


def script(project, code, keys, name="a"):
    project.program(
        "references/script.py",
        f"import pathlib, sys\nwrite = lambda name, text: pathlib.Path(name).write_text(text)\n{code}",
    )
    project.case(f"command: [{PYTHON}, -S, script.py]\n{keys}", name, run="")


TRAPS = {
    "stale": ("pass", "outputs: {t: stale.csv}\n" + TABLE, "this run did not write it"),
    "missing": ("pass", "outputs: {t: none.csv}\n" + TABLE, "this run did not write it"),
    "appended": (
        "print('row,b\\ny,1', file=open('appended.csv', 'a'))",
        "outputs: {t: appended.csv}\n" + TABLE,
        "no result with this name",
    ),
    "old-log": (
        "print('crashed', file=open('old-log.csv', 'a'))",
        "outputs: {b: {file: old-log.csv, pattern: 'x,(.*)'}}\nexpect: {b: 0.52}",
        "nothing in it matches",
    ),
    "twice": (
        "print('b 0.52\\nb 0.52')",
        "outputs: {b: {pattern: 'b (.*)'}}\nexpect: {b: 0.52}",
        "matches on the lines 1 and 2",
    ),
    "exit": (
        "open('exit.csv', 'w').write('row,b\\nx,0.52'); exit(1)",
        "outputs: {t: exit.csv}\n" + TABLE,
        "exited with code 1",
    ),
    "next-digit": (
        "print('b 0.53')",
        "outputs: {b: {pattern: 'b (.*)'}}\nexpect: {b: 0.52}",
        "computed 0.53",
    ),
    "few-digits": (
        "print('b 0.5')",
        "outputs: {b: {pattern: 'b (.*)'}}\nexpect: {b: 0.52}",
        "too few digits to decide",
    ),
}


@modes()
def test_each_trap_is_red_and_no_file_is_changed(project):
    for name, (code, keys, _) in TRAPS.items():
        project.write(f"references/{name}.csv", "row,b\nx,0.52\n")
        project.write(f"references/{name}.py", code)
        project.case(f"command: [{PYTHON}, -S, {name}.py]\n{keys}", name, run="")
    before = project.snapshot()
    outcome = project.repro("check")
    assert (outcome.code, "0 reproduced" in outcome.text) == (1, True)
    assert [cause for _, _, cause in TRAPS.values() if cause not in outcome.text] == []
    assert project.snapshot() == before


@modes("overlay", "unobserved-copy")
@pytest.mark.parametrize("output", ["t.csv", "../references/link.csv"])
def test_a_published_table_that_is_an_output_is_held_to_what_the_run_writes(project, output):
    table = project.write("references/t.csv", "row,b\nx,0.52")
    table.with_name("link.csv").symlink_to("t.csv")
    statuses = []
    for code in ("", "write(NAME, 'row,b\\nx,0.991')", "write(NAME, 'row,b\\nx,0.521')"):
        keys = f"outputs: {{t: {output}}}\ntables: [{{file: t.csv}}]"
        script(project, code.replace("NAME", repr(output)), keys)
        statuses.append(project.statuses()["a"])
    assert (statuses, table.read_text()) == (["error", "failed", "passed"], "row,b\nx,0.52")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [("", "published 0.52, computed 0.99"), ("in_place: true", "was written during the run")],
)
def test_a_run_that_writes_over_a_published_table_is_not_compared_with_itself(project, keys, cause):
    project.write("references/t.csv", "row,b\nx,0.52")
    code = "write('t.csv', 'row,b\\nx,0.99'); print('{\"b\": {\"x\": 0.99}}')"
    script(project, code, f"tables: [{{file: t.csv}}]\n{keys}")
    for _ in range(2):
        outcome = project.repro("check", "--changed")
        assert (outcome.code, cause in outcome.text) == (1, True)


def test_one_run_feeds_many_tables_and_cases(project):
    code = """
open(OUTSIDE + '/calls', 'a').write('.')
write('t.csv', 'row,b\\nx,0.5213'); write('r.json', '{"acc": [0.9], "ok": true}')
print('loading'); print('N = 98, R2 = 0.59.')
"""
    cases = """cases:
  - {name: table, outputs: {t: t.csv}, expect: {'t[b][x]': 0.52, 'b[x]': 0.521}}
  - {name: json, outputs: {r: r.json}, expect: {r: {acc: [0.90], ok: {is: true}}}}
  - name: log
    outputs: {log: {pattern: 'N = (?P<N>\\d+), R2 = (?P<R2>\\S+)'}}
    expect: {'log[N]': 98, 'log[R2]': 0.59}
"""
    script(project, code, cases)
    assert project.codes("check", "check") == [0, 0]
    assert (project.outside / "calls").read_text() == ".."


def test_a_fault_in_one_case_s_output_leaves_the_others_green(project):
    keys = "cases:\n- {name: a, outputs: {r: r.json}, expect: {r: 1}}\n- {name: b, outputs: {r: no.json}, expect: {r: 1}}"
    script(project, "write('r.json', '1')", keys)
    assert project.statuses() == {"a": "passed", "b": "error"}


@pytest.mark.parametrize(
    "how",
    [
        "run: study:f\nparams: {to: '{out}/r.json'}",
        f"command: [{PYTHON}, ../study.py, '{{out}}/r.json', '{{n}}']",
    ],
)
def test_out_is_a_fresh_folder(project, how):
    project.write(
        "study.py",
        """
        import os, sys
        def f(to, n):
            assert not os.listdir(os.path.dirname(to))
            print(n, file=open(to, "w"))
        if __name__ == "__main__": f(*sys.argv[1:])
        """,
    )
    project.case(
        f"{how}\nmatrix: {{n: [1, 2]}}\noutputs: {{r: '{{out}}/r.json'}}\nexpect: {{r: {{1: 1, 2: 2}}}}",
        run="",
    )
    assert project.repro("check").code == 0


def test_runs_that_write_one_path_at_once_each_get_their_own(project):
    project.write(
        "work/s.py",
        "import sys, time\nprint(sys.argv[1], file=open('r.json', 'w'), flush=True)\ntime.sleep(0.1)",
    )
    project.case(
        f"command: [{PYTHON}, -S, s.py, '{{n}}']\ncwd: ../work\nmatrix: {{n: [1, 2, 3, 4]}}\n"
        "outputs: {r: r.json}\nexpect: {r: {1: 1, 2: 2, 3: 3, 4: 4}}",
        run="",
    )
    assert project.repro("check", "--jobs=4").code == 0


def test_a_printed_bound_is_not_averaged_over_replicates(project):
    keys = "replicates: 3\noutputs: {p: {pattern: 'p (.*)'}}\nexpect: {p: {min: 0.0005}}"
    script(project, "print('p <0.001')", keys)
    outcome = project.repro("check")
    assert (outcome.code, "only a bound in replicate 0" in outcome.text) == (1, True)
