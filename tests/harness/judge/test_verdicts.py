"""The verdict on results in hand: at the edges of bands, over a matrix, and when some are lacking."""

import math
from itertools import product

import pytest

from repro.diagnose.explain import effects, ranked, trial_of
from repro.harness.digests import Digest
from repro.harness.judge.cases import judge
from repro.harness.judge.numbers import check_number, correct_digits
from repro.harness.judge.verdict import GateResult, tally
from repro.harness.provenance.dependencies import Inputs
from repro.harness.results.record import Record
from repro.harness.results.values import NAN, Attempt, Other, Results, printed
from repro.harness.spec.varying import Variant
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
        ({"min": "-0.52", "max": "-0.5"}, printed("-0.5"), "inconclusive"),
        ({"min": "0.001", "max": 1}, printed("0.001", bound=">"), "inconclusive"),
        (DISPUTED, printed("2.0"), "disputed"),
        ({"min": 1}, printed("1", bound="<"), "failed"),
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
        ({"value": "1.0", "abs": "0.5"}, 1.2, "in_band"),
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
    assert verdict.data_vintage and not judged(record({"x": 1}), expect={"x": 1}).data_vintage


def test_marks_are_counted_only_if_they_miss():
    case = case_of(expect={"a": 1, "b": 1, "c": "0.52", "d": 1}, invariants=["a > 0"])
    verdict = judge(case, [record({"a": 1, "b": 2, "c": printed("0.5"), "d": 1})])
    marks = [c._replace(number=c.number._replace(is_mark=c.name != "d")) for c in verdict.numbers]
    counts = tally([verdict._replace(numbers=marks)])
    assert counts == dict.fromkeys(["failed", "inconclusive", "reproduced", "invariants reproduced", "grade different", "grade as_printed"], 1)  # fmt: skip


def test_what_is_carried_over_is_not_counted_as_reproduced():
    verdict = judged(UNAVAILABLE, expect={"x": 1}, invariants=["x > 0"], tier="restricted")
    assert tally([verdict]) == {"not checked": 1, "invariants not checked": 1}
    carried = verdict._replace(gate=GateResult(carried_over=True))
    assert tally([carried]) == {"carried over": 1, "invariants carried over": 1}


def test_a_number_may_be_found_under_its_second_name():
    case = case_of(expect={"x_se": 1})
    vars(case)["numbers"] = (case.numbers[0]._replace(fallback="x_round"),)
    assert judge(case, [record({"x_round": 1})]).status == "passed"
    assert judge(case, [record({"y": 1})]).status == "failed"


@pytest.mark.parametrize(
    ("written", "message"),
    [(Results({"x": 1}), "two results have the name 'x[1]'"), ("it is empty", "the run[1]: it is empty")],
)  # fmt: skip
@pytest.mark.parametrize("is_whole", [False, True])
def test_an_output_that_is_faulty_or_takes_a_name_is_an_error(written, message, is_whole):
    case = case_of(**GRID, outputs={"o": "o{n}.json"})
    first = Record([Attempt(Results({"x": 1}), {case.run.outputs[0].key: written})])
    verdict = judge(case, [first, first if is_whole else UNAVAILABLE])
    assert (verdict.status, verdict.message) == ("error", message)


def test_an_error_without_a_matrix_is_told_as_it_is():
    assert judged(Record(error="it crashed"), expect={"x": 1}).message == "it crashed"


def test_a_disputed_number_that_reproduces_is_told_so():
    verdict = judged(record({"x": 1}), expect={"x": DISPUTED})
    assert "it now reproduces" in verdict.numbers[0].message


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("close(1, x, 50)", "failed"),
        ("close(log10(x), 2, 0) and sqrt(x) == 10 and close(log(exp(x)), x, 1e-9)", "passed"),
        ("min(c, 1) == c", "failed"),
        ("all(max(c, 5) == 5) and mean(c) == 1.5", "passed"),
        ("increasing(x)", "failed"),
        ("not abs(-x) < 0", "passed"),
        ("increasing(c, 9)", "passed"),
        ("sum(x) == 100", "passed"),
        ("log(x - 100) < 0", "failed"),
    ],
)
def test_functions_in_invariants(text, status):
    assert judged(record({"x": 100, "c[a]": 1, "c[b]": 2}), invariants=[text]).status == status


@pytest.mark.parametrize(
    ("text", "rows", "end"),
    [
        ("c < 0", 8, "c[7] = 7"),
        ("c < 0", 10, "c[7] = 7, 2 more of c"),
        ("c > x", 9, "rows: c[0] = 0, c[1] = 1, x = 1"),
        ("sum(c) < 0", 34, "c[31] = 31, 2 more of c"),
    ],
)
def test_a_false_invariant_shows_its_first_values(text, rows, end):
    results = record({f"c[{n}]": n for n in range(rows)} | {"x": 1})
    assert judged(results, invariants=[text]).invariants[0].message.endswith(end)


def trial(labels, x, y=1, is_the_spec=False):
    results = record({"x": x, "y": y}) if x else Record(error="it crashed")
    verdict = judged(results, expect={"x": {"value": "1.0", "abs": "0.3"}}, invariants=["y > 0"])
    return trial_of(Variant(tuple(labels), verdict.case, is_the_spec), verdict)


def test_trials_are_scored_and_ranked():
    trials = [trial("a", None), trial("b", 5, -1), trial("c", 1.2), trial("d", 1), trial("e", 1, 1, True)]  # fmt: skip
    assert [(*each.variant.labels, each.score) for each in ranked(trials)] == [
        ("e", (1, 1, 1, 0)),
        ("d", (1, 1, 1, 0)),
        ("c", (0, 1, 1, 0)),
        ("b", (0, 0, 0, 0)),
        ("a", None),
    ]


def test_the_parameter_that_matters_most_comes_first():
    trials = [
        trial(f"{idle}{used}{main}k", 1 if main == "0" else 5, 1 + int(used))
        for idle, used, main in product("01", repeat=3)
    ]
    found = effects(["idle", "used", "main", "fixed"], [*trials, trial("222z", None)])
    assert [(each.name, each.changes_results) for each in found] == [("main", True), ("used", True), ("idle", False)]  # fmt: skip


@pytest.mark.parametrize(
    ("results", "changes"),
    [({"00": 1, "11": 1, "01": None}, True), ({"00": 1, "10": 1, "01": 1, "11": 2}, True), ({"00": 1, "10": 1}, False), ({"00": 1, "10": 1, "01": 2, "11": 2}, False)],
)  # fmt: skip
def test_a_parameter_changes_nothing_only_if_that_was_seen_everywhere(results, changes):
    found = effects("ab", [trial(labels, x) for labels, x in results.items()])
    assert next(each for each in found if each.name == "a").changes_results == changes
    found = effects("ba", [trial(labels[::-1], x) for labels, x in results.items()])
    assert next(each for each in found if each.name == "a").changes_results == changes


@pytest.mark.parametrize(
    ("result", "text", "status"),
    [
        (printed("0.001", bound="<"), "0 < x < 0.001", "passed"),
        (printed("0.001", bound="<"), "x < 0.0009", "inconclusive"),
        (printed("0", bound="<"), "x < 0", "passed"),
        (printed("0", bound="<"), "x > -1000", "inconclusive"),
        (printed("-2", bound="<"), "x < -2", "passed"),
        (printed("-2", bound="<"), "x > -1000", "inconclusive"),
        (printed("5", bound=">"), "x > 5", "passed"),
        (printed("5", bound=">"), "x > 5.001", "inconclusive"),
        (printed("5", bound=">"), "x < 1000", "inconclusive"),
        (printed("0", bound=">"), "x > 0", "passed"),
        (printed("-5", bound=">"), "x > -5", "passed"),
        (printed("-5", bound=">"), "x < 1000", "inconclusive"),
        (printed("0.53"), "0.525 < x < 0.535", "passed"),
        (printed("0.0"), "sqrt(x) < 1", "inconclusive"),
    ],
)
def test_an_invariant_must_hold_for_all_that_the_digits_may_mean(result, text, status):
    assert judged(record({"x": result}), invariants=[text]).status == status


@pytest.mark.parametrize("count", [7, 8])
@pytest.mark.parametrize(("high", "low"), [(0, 1), (1, 0), (0, 4), (6, 2), (3, 5)])
def test_any_two_of_many_rounded_results_may_err_in_opposite_ways(count, high, low):
    results = record({f"x[{n}]": printed("1.0") for n in range(count)})
    text = f"x[{high}] - x[{low}] < 0.09 and min(x) > 0"
    assert judged(results, invariants=[text]).status == "inconclusive"


@pytest.mark.parametrize(
    ("count", "text"), [(6, "x[0] + x[1] + x[2] - x[3] - x[4] - x[5] < 0.29"), (8, "sum(x) < 8.39"), (7, "sum(x) > 6.66")]
)  # fmt: skip
def test_rounded_results_may_all_err_at_once(count, text):
    results = record({f"x[{n}]": printed("1.0") for n in range(count)})
    assert judged(results, invariants=[text]).status == "inconclusive"


@pytest.mark.parametrize(("result", "status"), [("0.850", "passed"), ("0.85", "inconclusive")])
def test_an_output_on_the_edge_of_an_open_band_needs_more_digits_than_the_paper(result, status):
    band = {"value": "0.90", "abs": "0.05", "better": "higher"}
    assert judged(record({"x": printed(result)}), expect={"x": band}).status == status


@pytest.mark.parametrize(
    ("keys", "x", "status"),
    [
        ({}, [1, 1, 1, 1], "error"),
        ({}, [1, 2, 1, 2], "error"),
        ({}, [1, 1, 2, 2], "error"),
        ({}, [1, 2, 3, 3], "passed"),
        ({"command": ["a", "{m}"]}, [1, 1, 1, 1], "error"),
        ({"command": ["a", "{m}"]}, [1, 2, 1, 2], "passed"),
        ({"command": ["a", "{m}", "{n}"]}, [1, 1, 1, 1], "passed"),
        ({"matrix": {"m": [1], "n": [1, 2]}}, [1, 2], "passed"),
    ],
)
def test_each_parameter_must_reach_the_command(keys, x, status):
    keys = {
        "command": ["a"],
        "matrix": {"m": [1, 2], "n": [1, 2]},
        "expect": {"x": {"min": 0}},
    } | keys
    assert judged(*(record({"x": each}) for each in x), **keys).status == status


@pytest.mark.parametrize(("name", "status"), [("x[a][2]", "unavailable"), ("x[a][1]", "failed")])
def test_only_a_number_of_an_unavailable_row_may_be_missing(name, status):
    verdict = judged(record({"x[a]": 5}), UNAVAILABLE, **GRID | {"expect": {name: 1}})
    assert verdict.status == status


def test_a_rounded_result_may_be_compared_with_an_exact_one():
    assert judged(record({"x": printed("0.5"), "y": 1}), invariants=["x < y"]).status == "passed"


def test_a_wrong_protocol_fails_though_a_row_is_unavailable():
    first = record({"x": 1}, protocols=["other"])
    keys = GRID | {"expect": {"x[2]": 1}, "protocol": "a"}
    assert judged(first, UNAVAILABLE, **keys).status == "failed"


@pytest.mark.parametrize("keys", [{"data": {"d": "{n}.csv"}}, {"outputs": {"o": "{n}.json"}}])
def test_a_parameter_may_reach_the_command_through_a_file_s_name(keys):
    case = case_of(**GRID, command=["a"], **keys)
    files = {output.key: Results() for output in case.run.outputs}
    assert judge(case, [Record([Attempt(Results({"x": 1}), files)])] * 2).status == "passed"
