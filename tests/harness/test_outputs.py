"""Programs that write files."""

import pytest

from tests.project import INTERFACES, PYTHON

TABLE = "tables:\n  - text: |\n      row, b\n      x, 0.52\n"


def script(project, code, keys, name="a"):
    project.write(
        "references/script.py",
        f"import pathlib, sys\nwrite = lambda name, text: pathlib.Path(name).write_text(text)\n{code}",
    )
    project.case(f"command: [{PYTHON}, -S, script.py]\n{keys}", name, run="")


TRAPS = {
    "stale": ("pass", "outputs: {t: stale.csv}\n" + TABLE, "this run did not write it"),
    "chmod": (
        "pathlib.Path('chmod.csv').chmod(0o600)",
        "outputs: {t: chmod.csv}\n" + TABLE,
        "this run did not write it",
    ),
    "missing": ("pass", "outputs: {t: none.csv}\n" + TABLE, "there is no such file"),
    "appended": (
        "print('y,1', file=open('appended.csv', 'a'))",
        "outputs: {t: appended.csv}\n" + TABLE,
        "only added to it",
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


@INTERFACES
def test_each_trap_is_red_and_no_file_is_deleted(project, interface):
    for name, (code, keys, _) in TRAPS.items():
        project.write(f"references/{name}.csv", "row,b\nx,0.52\n")
        project.write(f"references/{name}.py", code)
        project.case(f"command: [{PYTHON}, -S, {name}.py]\n{keys}", name, run="")
    outcome = project.through(interface)
    assert (outcome.code, "0 reproduced" in outcome.text) == (1, True)
    assert [cause for _, _, cause in TRAPS.values() if cause not in outcome.text] == []
    assert len(list(project.root.glob("references/*.csv"))) == len(TRAPS)


@INTERFACES
@pytest.mark.parametrize("output", ["t.csv", "../references/link.csv"])
def test_a_published_table_that_is_an_output_is_a_spec_error(project, interface, output):
    (project.write("references/t.csv", "row,b\nx,0.52").parent / "link.csv").symlink_to("t.csv")
    script(project, "", f"outputs: {{t: {output}}}\ntables: [{{file: t.csv}}]")
    outcome = project.through(interface)
    assert (outcome.code, "compared with itself" in outcome.text) == (2, True)


def test_a_published_table_that_the_run_writes_undeclared_is_an_error(project):
    project.write("references/t.csv", "row,b\nx,0.52")
    script(
        project,
        "write('t.csv', 'row,b\\nx,0.52'); print('{\"b\": {\"x\": 0.52}}')",
        "tables: [{file: t.csv}]",
    )
    for _ in range(2):
        assert "was written during the run" in project.repro("check", "--changed").text


@pytest.mark.parametrize(
    ("printed", "published", "status"),
    [
        ("0.52", "0.52", "passed"),
        ("0.525", "0.52", "passed"),
        ("0.515", "0.52", "passed"),
        ("0.526", "0.52", "failed"),
        ("0.53", "0.52", "failed"),
        ("0.51", "0.52", "failed"),
        ("0.5", "0.52", "inconclusive"),
        ("0.5", "0.50", "inconclusive"),
        ("0.6", "0.52", "failed"),
        ("0.5", "{value: 0.52, abs: 0.1}", "passed"),
        ("0.5", "{min: 0.496}", "inconclusive"),
        ("0.5", "{value: 0.52, abs: 0.02}", "inconclusive"),
        ("606", "606", "passed"),
        ("607", "606", "failed"),
        ("1,234.5", "1234.5", "passed"),
        ("52.3%", "0.523", "passed"),
        ("5.2e-01", "0.52", "passed"),
        ("<0.001", "{max: 0.01}", "passed"),
        ("<0.1", "{max: 0.01}", "inconclusive"),
        ("< 2e-16", "0.52", "failed"),
        ("NaN", "0.52", "failed"),
        ("0.7", "{value: 0.52, disputed: It is not., ours: {value: 0.7, abs: 0.1}}", "passed"),
    ],
)
def test_an_output_is_rounded_too(project, printed, published, status):
    project.write("references/run.log", f"start\r\nb = {printed}\r\n")
    project.case(
        f"outputs: {{b: {{file: run.log, pattern: '^b = (.*)$'}}}}\nexpect: {{b: {published}}}",
        run="",
    )
    assert project.statuses() == {"a": status}


def test_one_run_feeds_many_tables_and_cases(project):
    code = """
open('.calls', 'a').write('.')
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
    assert (project.root / "references/.calls").read_text() == ".."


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


def test_runs_that_write_one_path_never_overlap(project):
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


@INTERFACES
def test_outputs_with_no_run_are_results_so_a_move_is_drift(project, interface):
    project.write("references/r.json", '{"acc": 0.90}')
    project.case("outputs: {r: r.json}\nexpect: {acc: {value: 0.9, abs: 0.1}}", run="")
    assert "read, not rerun" in project.repro("accept").text
    project.write("references/r.json", '{"acc": 0.85}')
    assert project.cases("check", "--changed")["a"]["checks"][0]["computed"] == 0.85
    outcome = project.through(interface, gate=True)
    assert (outcome.code, "drift on the same data" in outcome.text) == (1, True)


@pytest.mark.parametrize(("new", "code"), [("{r: r.json, s: s.json}", 0), ("{r: s.json}", 1)])
def test_another_file_for_an_output_is_a_weakening(project, new, code):
    for name in "rs":
        project.write(f"references/{name}.json", "1")
    project.case("outputs: {r: r.json}\nexpect: {r: 1}", run="")
    project.repro("accept")
    project.edit("references/a.yaml", "{r: r.json}", new)
    assert project.codes("check", "gate") == [0, code]


def test_a_name_without_its_output_must_fit_only_one(project):
    for name in "rs":
        project.write(f"references/{name}.json", '{"acc": 1}')
    project.case("outputs: {r: r.json, s: s.json}\nexpect: {acc: 1}", run="")
    assert "fits both" in project.repro("check").text


def test_new_takes_a_command_and_the_files_that_it_writes(project):
    project.write(
        "go.py",
        "print('a log'); open('out/t1.csv', 'w').write('row,b\\nx,0.52'); open('out/f.png', 'w').write('\\0')",
    )
    project.write("out/stale.csv", "row,b\nx,1")
    outcome = project.repro(
        "new", "p", f"--command={PYTHON} go.py", "--outputs", "out", "--source=S"
    )
    assert (outcome.code, "left out the output f" in outcome.text) == (0, True)
    text = (project.root / "references/p.yaml").read_text()
    assert "cwd: ..\noutputs:\n  t1: out/t1.csv\n#" in text
    project.edit("references/p.yaml", "t1[b][x]:", "t1[b][x]: 0.52")
    assert project.repro("check").code == 0


@pytest.mark.parametrize(
    "options", [["--run=study:f"], [f"--command={PYTHON} -c pass", "--outputs", "."]]
)
def test_new_says_when_a_run_gave_no_results(project, options):
    project.write("study.py", "def f(): return {'done': 'yes'}")
    outcome = project.repro("new", "p", *options)
    assert (outcome.code, list(project.root.rglob("*.yaml"))) == (1, [])
    assert "gave no results" in outcome.text or "wrote nothing" in outcome.text


def test_a_printed_bound_is_not_averaged_over_replicates(project):
    keys = "replicates: 3\noutputs: {p: {pattern: 'p (.*)'}}\nexpect: {p: {min: 0.0005}}"
    script(project, "print('p <0.001')", keys)
    outcome = project.repro("check")
    assert (outcome.code, "only a bound in replicate 0" in outcome.text) == (1, True)
