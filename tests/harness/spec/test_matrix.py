"""`matrix` and `tags`."""

import pytest

import repro
from tests.project import INTERFACES

STUDY = """
def f(kind, start=1, file=None):
    return {"acc": {"fp16": 0.90, "fp8": 0.895, "int4": 0.5}[kind], "b": {"x": start if start != 2 else 7}}
"""
A = "references/a.yaml"


@pytest.fixture
def grid(project):
    project.write("study.py", STUDY)
    return lambda body: project.case(body, run="study:f")


def checks(project):
    return {check["name"]: check["status"] for check in project.cases()["a"]["checks"]}


@INTERFACES
def test_rows_are_runs_and_an_invariant_spans_them(project, grid, interface):
    grid(
        """
        matrix: {kind: [fp16, fp8]}
        tables:
          - text: |
              kind  acc
              FP16  0.900
              FP8   0.895
        invariants: ['acc["fp8"] >= 0.99 * acc["fp16"]']
        """
    )
    assert project.through(interface).code == 0
    project.edit(A, "0.99", "0.999")
    assert project.through(interface).code == 1


def test_a_number_that_names_a_column_holds_for_every_row_but_for_a_closer_name(project, grid):
    grid(
        """
        matrix:
          kind: [fp16, fp8, int4]
          start: [1, 2]
          except: [{kind: int4, start: 1, why: It does not converge.}]
        expect:
          acc: {min: 0.8}
          acc[int4]: 0.5
          b[x][fp8]: 1
        """
    )
    passed = [
        "acc[fp16][1]",
        "acc[fp16][2]",
        "acc[fp8][1]",
        "acc[fp8][2]",
        "acc[int4][2]",
        "b[x][fp8][1]",
    ]
    assert checks(project) == dict.fromkeys(passed, "passed") | {"b[x][fp8][2]": "failed"}


def test_a_run_that_lacks_the_result_or_crashes_is_red(project, grid):
    grid("matrix: {kind: [fp16, fp4]}\nexpect: {acc: {min: 0.8}}")
    assert "the run[fp4]: Traceback" in project.repro("check").text
    project.write("study.py", "def f(kind): return {'acc': 1} if kind == 'fp16' else {'other': 1}")
    assert checks(project) == {"acc[fp16]": "passed", "acc[fp4]": "failed"}


def test_values_that_are_lists_have_positions_or_given_labels(project):
    project.case(
        "matrix: {x: [[5, 6], [7, 8]], y: {small: 1e-3}}\nexpect: {'x[0][2][small]': 7, y: 0.001}"
    )
    assert project.repro("check").code == 0


def test_each_row_has_its_own_data_and_one_that_is_at_hand_can_still_fail(project):
    project.write("study.py", "def f(set, file): return float(file.read_text())")
    project.write("references/a.txt", "1")
    project.case(
        "tier: restricted\nmatrix: {set: [a, b]}\ndata: {file: '{set}.txt'}\nexpect: 1",
        run="study:f",
    )
    assert project.statuses() == {"a": "unavailable"}
    project.write("references/a.txt", "2")
    assert project.statuses() == {"a": "failed"}
    for name in "ab":
        project.write(f"references/{name}.txt", "1")
    assert project.repro("accept").code == 0
    (project.root / "references/b.txt").unlink()
    project.write("references/a.txt", "1.0")
    assert "its data file[a] has changed" in project.repro("gate").text


def test_rows_are_reused_one_by_one(project, grid):
    grid("matrix: {kind: [fp16]}\nexpect: {acc: {min: 0.8}}")
    project.repro("check")
    project.edit(A, "[fp16]", "[fp16, fp8]")
    assert "1 of 2 runs reused" in project.repro("check", "--changed").text


@pytest.mark.parametrize(
    ("new", "code"),
    [
        ("{kind: [fp16, fp8, int4]}", 0),
        ("{kind: [fp8, fp16]}", 0),
        ("{kind: [fp16]}", 1),
        ("{kind: {fp16: fp16, fp8: fp16}}", 1),
        ("{kind: [fp16, fp8], except: [{kind: fp8, why: Slow.}]}", 1),
    ],
)
def test_the_lock_takes_more_rows_and_no_fewer(project, grid, new, code):
    grid("matrix: {kind: [fp16, fp8]}\ninvariants: [acc > 0]")
    project.repro("accept")
    grid(f"matrix: {new}\ninvariants: [acc > 0]")
    assert project.codes("check", "gate") == [0, code]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("matrix: {a: []}", "a has no values"),
        ("matrix: {a: [x, X]}", "the same value twice"),
        ("matrix: {a: [1], except: [{a: 1}]}", "and `why`"),
        ("matrix: {a: [1], except: [{a: 2, why: No.}]}", "the matrix has no a '2'"),
        ("matrix: {a: [1], except: [{a: 1, why: No.}]}", "leaves no combination"),
        ("except: [{a: 1, why: No.}]", "no effect without a `matrix`"),
        (f"matrix: {{a: &n {list(range(50))}, b: *n, c: *n}}", "over the limit of 100,000"),
    ],
)
def test_a_faulty_matrix(project, keys, cause):
    with pytest.raises(ValueError, match=cause):
        repro.load(project.case(f"{keys}\nexpect: 1"))


@pytest.fixture
def tagged(project):
    entries = "- {name: a, tags: [gpu]}\n- {name: b, tags: [gpu, very-slow]}\n- {name: c}"
    project.case(f"params: {{x: 1}}\nexpect: {{x: 1}}\ncases:\n{entries}")
    return project


@pytest.mark.parametrize(
    ("marks", "names"),
    [("gpu", "ab"), ("gpu and not very-slow", "a"), ("not (gpu or nightly)", "c")],
)
def test_tags_select_cases(tagged, marks, names):
    assert "".join(tagged.cases("check", "-m", marks)) == names


def test_tags_are_pytest_s_markers(tagged):
    _, items = tagged.junit("--strict-markers", "-m", "gpu and not very-slow")
    assert list(items) == ["a"]


@pytest.mark.parametrize(
    ("command", "marks", "cause"),
    [
        ("check", "gpu or gup", "did you mean 'gpu'"),
        ("check", "gpu and", "cannot read -m"),
        ("check", "gpu and not gpu", "no case found"),
        ("gate", "gpu", "cannot be narrowed"),
    ],
)
def test_a_selection_that_would_check_less_than_meant_is_refused(tagged, command, marks, cause):
    outcome = tagged.repro(command, "-m", marks)
    assert (outcome.code, cause in outcome.text) == (2, True)


def test_a_table_s_cell_holds_for_every_row_and_is_shown_with_each(project):
    project.write("lib.py", "def f(mode): return {'coef': {'age': 1.5 + (mode == 'c')}}")
    table = "tables:\n  - text: |\n      var  coef\n      age  1.50\n"
    path = project.case(f"matrix: {{mode: [a, b, c]}}\n{table}", run="lib:f")
    checks = {check["name"]: check["status"] for check in project.cases()["a"]["checks"]}
    assert checks == {"coef[age][a]": "passed", "coef[age][b]": "passed", "coef[age][c]": "failed"}
    ((box,),) = (shape.shown.values() for shape in repro.load(path)[0].shapes)
    assert [shown.name for shown in box] == list(checks)
