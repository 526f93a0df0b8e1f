"""The verdict on results in hand: at the edges of bands, over a matrix, and when some are lacking."""

import math

import pytest

from repro.harness.inputs.dependencies import Inputs
from repro.harness.inputs.digests import Digest
from repro.harness.judge.cases import judge
from repro.harness.judge.numbers import check_number, correct_digits
from repro.harness.judge.verdict import Standing, tally
from repro.harness.results.record import Record
from repro.harness.results.values import NAN, Other, printed
from tests.harness.judging import UNAVAILABLE, case_of, judged, record

DISPUTED = {"value": "1.0", "disputed": "It is 2.", "ours": {"value": "2.0"}}
GRID = {"matrix": {"n": [1, 2]}, "expect": {"x": 1}, "tier": "restricted"}


@pytest.mark.parametrize(
    ("band", "result", "status"),
    [
        ("0.52", printed("0.525"), "passed"),
        ("0.52", printed("0.515"), "passed"),
        ("0.52", printed("0.53"), "failed"),
        ("0.52", printed("0.51"), "failed"),
        ("0.52", printed("0.5"), "inconclusive"),
        ({"min": "0.5", "max": "0.6"}, printed("0.5"), "passed"),
        ({"min": "0.5", "max": "0.51"}, printed("0.5"), "inconclusive"),
        ({"min": 3, "max": 3}, printed("3"), "passed"),
        ({"min": "0.001"}, printed("0.001", bound="<"), "failed"),
        ({"max": "0.001"}, printed("0.001", bound="<"), "passed"),
        (DISPUTED, printed("2.0"), "disputed"),
        (DISPUTED, printed("3.0"), "failed"),
        (DISPUTED, printed("1.0"), "failed"),
        (DISPUTED, printed("2"), "inconclusive"),
        ({**DISPUTED, "ours": {"min": "0.4", "max": "0.96"}}, printed("0.7", bound=">"), "inconclusive"),
        ({"value": "1.02", "disputed": "Why.", "ours": {"min": "0.9", "max": "1.01"}}, printed("1.0"), "inconclusive"),
        ({"is": True}, Other("bool", "True"), "passed"),
        ({"is": True}, Other("bool", "False"), "failed"),
        ({"is": math.nan}, 0, "failed"),
        (0, NAN, "failed"),
    ],
)  # fmt: skip
def test_the_status_of_one_number(band, result, status):
    assert judged(record({"x": result}), expect={"x": band}).numbers[0].status == status


@pytest.mark.parametrize(
    ("band", "result", "grade"),
    [
        ("1.0", 0.95, "as_printed"),
        ("1.0", 1.05, "as_printed"),
        ("1.0", 0.85, "last_digit"),
        ("1.0", 1.15, "last_digit"),
        ("1.0", 1.16, "different"),
        ("1.0", 0.5, "different"),
        ("1.0", 0, "different"),
        ("1.0", -1, "sign"),
        (3, 4, "different"),
        ({"min": 1}, 2, "in_band"),
        ({"min": 1}, -2, "different"),
        ("0.52", printed("0.5"), None),
        ("0.52", NAN, None),
        ({"is": math.nan}, NAN, "as_printed"),
        ({"is": math.nan}, 1, "different"),
    ],
)
def test_the_grade_of_one_number(band, result, grade):
    assert judged(record({"x": result}), expect={"x": band}).numbers[0].grade == grade


@pytest.mark.parametrize(
    ("band", "result", "digits"),
    [(-2, -2.003, 2.8), (0, 0.002, 2.6), (1, 1, 15), (1, 1 + 2e-16, 15), (1, 50, 0), (1, NAN, None), ({"min": 0}, 1, None)],
)  # fmt: skip
def test_correct_digits(band, result, digits):
    (number,) = case_of(expect={"x": band}).numbers
    assert correct_digits(check_number(number, "x", result)) == digits


def test_a_failure_outweighs_what_is_inconclusive():
    verdict = judged(record({"x": printed("0.5"), "y": 2}), expect={"x": "0.52", "y": 1})
    assert verdict.status == "failed"


@pytest.mark.parametrize(
    ("first", "tier", "status"),
    [
        (record({"x": 1}), "restricted", "unavailable"),
        (record({"x": 1}), "public", "error"),
        (record({"x": 2}), "restricted", "failed"),
        (Record(error="it crashed"), "restricted", "error"),
        (UNAVAILABLE, "restricted", "unavailable"),
    ],
)
def test_a_row_that_is_unavailable_excuses_no_other(first, tier, status):
    verdict = judged(first, UNAVAILABLE, **GRID | {"tier": tier})
    assert (verdict.status, verdict.records) == (status, [first, UNAVAILABLE])


@pytest.mark.parametrize(
    ("rows", "last"), [(5, "the run[4]: no data"), (7, "and 2 more of its runs")]
)
def test_only_the_first_errors_of_a_matrix_are_told(rows, last):
    verdict = judged(*[UNAVAILABLE] * rows, **GRID | {"matrix": {"n": list(range(rows))}})
    assert verdict.message.splitlines()[4:][-1] == last


@pytest.mark.parametrize(
    ("carried", "status"), [(["a", "a"], "passed"), (["a", "b"], "failed"), (["", ""], "failed")]
)
def test_the_protocol_of_a_matrix(carried, status):
    records = [record({"x": 1}, protocols=list(each)) for each in carried]
    assert judged(*records, **GRID, protocol="a").status == status


def test_a_verdict_sums_up_its_records():
    inputs = Inputs({"d": Digest("a", "a"), "e": Digest("b", "b")}, {"scipy": "1"})
    quiet = record({"x": 1}, seconds=1, inputs=inputs)
    loud = record({"x": 1}, seconds=2, output="fine", reused=True, inputs=inputs)
    verdict = judged(quiet, loud, **GRID, data={"d": "d{n}.csv", "e": "e.csv"})
    assert (verdict.seconds, verdict.reused, verdict.output) == (3, True, "fine")
    assert (set(verdict.data), verdict.libraries) == ({"d[1]", "d[2]", "e"}, {"scipy": "1"})
    assert verdict._replace(records=[loud, Record(error="it crashed")]).output == ""
    assert judged(record({"x": 1}), expect={"x": 1}).data_vintage is None


def test_marks_are_counted_only_if_they_miss():
    case = case_of(expect={"a": 1, "b": 1, "c": "0.52", "d": 1}, invariants=["a > 0"])
    verdict = judge(case, [record({"a": 1, "b": 2, "c": printed("0.5"), "d": 1})])
    marks = [c._replace(number=c.number._replace(is_mark=c.name != "d")) for c in verdict.numbers]
    counts = tally([verdict._replace(numbers=marks)])
    assert counts == dict.fromkeys(["failed", "inconclusive", "reproduced", "invariants reproduced", "grade different", "grade as_printed"], 1)  # fmt: skip


def test_what_is_carried_over_is_not_counted_as_reproduced():
    verdict = judged(UNAVAILABLE, expect={"x": 1}, invariants=["x > 0"], tier="restricted")
    assert tally([verdict]) == {"not checked": 1, "invariants not checked": 1}
    carried = verdict._replace(standing=Standing(carried_over=True))
    assert tally([carried]) == {"carried over": 1, "invariants carried over": 1}
