"""The bands beyond `abs`, `rel` and a range, and the grade of each number."""

import pytest

import repro


@pytest.mark.parametrize(
    ("written", "result", "status", "grade"),
    [
        ("0.52", "0.524", "passed", "as_printed"),
        ("0.52", "0.535", "failed", "last_digit"),
        ("0.52", "0.536", "failed", "different"),
        ("0.52", "-0.52", "failed", "sign"),
        ("606", "607", "failed", "different"),
        ("{value: 0.52, abs: 0.1}", "0.6", "passed", "in_band"),
        ("{min: 0}", "-1", "failed", "different"),
        ("{value: 0.52, last_digit: 1}", "0.535", "passed", "in_band"),
        ("{value: 0.52, last_digit: 1}", "0.5351", "failed", "different"),
        ("{value: 200, digits: 3}", "200.2", "passed", "in_band"),
        ("{value: 200, digits: 3}", "199.79", "failed", "different"),
        ("{value: 0, digits: 6}", "1e-6", "passed", "in_band"),
        ("{value: 10, abs: 0.1, rel: 5%}", "10.5", "passed", "in_band"),
        ("{value: 1, abs: 0.1, rel: 5%}", "1.1", "passed", "in_band"),
        ("{value: 1, abs: 0.1, rel: 5%}", "1.11", "failed", "different"),
        ("{value: 0.00, rel: 5%}", "0.004", "passed", "as_printed"),
        ("{value: 0.00, rel: 5%}", "0.006", "failed", "last_digit"),
        ("{value: 0.90, better: higher}", "0.99", "passed", "in_band"),
        ("{value: 0.90, better: higher}", "0.894", "failed", "last_digit"),
        ("{value: 0.90, abs: 0.1, better: lower}", "1.01", "failed", "different"),
        ("{value: 0.90, better: higher}", ".inf", "failed", None),
        ("{is: nan}", ".nan", "passed", "as_printed"),
        ("{is: nan}", "7.0", "failed", "different"),
        ("{is: nan}", "'nan'", "failed", "different"),
        ("{is: true}", "true", "passed", "as_printed"),
        ("{is: true}", "1", "failed", "different"),
        ("{is: true}", "'True'", "failed", "different"),
        ("{is: Yes}", "Yes", "passed", "as_printed"),
        ("{is: Yes}", "No", "failed", "different"),
        ("{value: 1.0, disputed: No., ours: 2.0}", "2.0", "disputed", "different"),
    ],
)
def test_a_band_decides_and_the_printed_digits_grade(project, written, result, status, grade):
    project.case(f"params: {{x: {result}}}\nexpect: {{x: {written}}}", run="builtins:dict")
    (check,) = project.cases("check", "--in-process")["a"]["checks"]
    assert (check["status"], check["grade"]) == (status, grade)


def test_every_report_counts_the_grades_and_shows_the_digits_reached(project):
    project.case("params: {x: 1.0001, y: 0.53}\nexpect: {x: {value: 1.0, digits: 6}, y: 0.52}")
    outcome = project.repro("check", "--markdown=r.md", "--html=r.html")
    texts = [
        outcome.text,
        project.pytest().text,
        *(p.read_text("utf-8") for p in project.root.glob("r.*")),
    ]
    for text in texts:
        assert "0 as printed, 2 off in the last digit" in text
        assert "4 correct digits of 6 needed" in text


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("3.5", ["value"]),
        ("[1, [2]]", ["value[0]", "value[1][0]"]),
        ("{a: {b: 1, c: {value: 2, abs: 1}}}", ["a[b]", "a[c]"]),
        ("{a: {value: [1, 2], rel: 1%}}", ["a[0]", "a[1]"]),
    ],
)
def test_expect_takes_lists_and_nested_mappings(project, written, names):
    (case,) = repro.load(project.case(f"expect: {written}"))
    assert [number.name for number in case.numbers] == names


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("{a: {b: 1}, 'a[b]': 2}", "is also given at"),
        ("{a: []}", "expected the published number"),
        ("{a: {is: 3}}", "takes no number"),
        ("{a: {is: nan, abs: 1}}", "stands alone"),
        ("{a: {value: 1, digits: 0}}", "from 1 to 30"),
        ("{a: {value: 0.01, last_digit: 1}}", "can hardly fail"),
        ("{a: {min: 1, better: higher}}", "one kind of band"),
        ("{a: {value: 1, better: up}}", "not one of higher, lower"),
    ],
)
def test_a_faulty_band(project, written, cause):
    with pytest.raises(ValueError, match=cause):
        repro.load(project.case(f"expect: {written}"))


def test_invariants_have_logarithms_and_roots():
    holds = ["close(log(exp(x)), 2 * sqrt(x), 1e-20)", "log10(x * 25) == 2"]
    repro.ReferenceResult(source="s", invariants=holds).check({"x": 4})
    for invariant in ("log(x) < 1", "sqrt(x - 1) < 1"):
        with pytest.raises(AssertionError, match="no finite result"):
            repro.ReferenceResult(source="s", invariants=[invariant]).check({"x": 0})
