"""Hints name the cause of a group of misses, rarely name one for noise, and change no verdict."""

import json
import math
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro import ReferenceResult
from repro.diagnose import with_hints
from repro.harness.judge.cases import judge
from repro.harness.results.record import Record
from repro.harness.results.values import NAN, Attempt, Results, printed
from tests.diagnose import planting

TABLE = """
asset, mean, sd, skew
Market, 0.512, 4.461, -0.538
Size, 0.287, 3.074, 0.391
Value, 0.368, 2.882, 0.016
Profit, 0.254, 2.143, -0.417
"""
RESULTS = {
    "mean": {"Market": 0.5121, "Size": 0.2868, "Value": 0.3683, "Profit": 0.2536},
    "sd": {"Market": 4.4608, "Size": 3.0742, "Value": 2.8817, "Profit": 2.1434},
    "skew": {"Market": -0.5378, "Size": 0.3913, "Value": 0.0158, "Profit": -0.4172},
}
REGRESSIONS = """
term, (1), (2)
const, 1.234, 0.871
, (0.412), (0.305)
slope, -0.567, 2.146
, (0.163), (0.738)
"""
FITS = {
    "(1)": {"const": 1.2341, "slope": -0.5668, "N": 25},
    "(1)_se": {"const": 0.4122, "slope": 0.1628},
    "(2)": {"const": 0.8712, "slope": 2.1457, "N": 60},
    "(2)_se": {"const": 0.3049, "slope": 0.7383},
}


def verdict_on(results, text=TABLE, **keys):
    case = ReferenceResult(source="A paper", tables=[{"text": text.lstrip(), **keys}])
    return with_hints(judge(case, [case._record(results)]))


def hints_on(results, text=TABLE, **keys):
    return [hint.text for hint in verdict_on(results, text, **keys).hints]


def changed(change, *columns, results=RESULTS):
    return results | {
        column: {row: change(x) for row, x in results[column].items()}
        for column in columns or results
    }


def with_rows(*labels):
    return {name: dict(zip(labels, cells.values(), strict=True)) for name, cells in RESULTS.items()}


TRANSPOSED = {row: {name: RESULTS[name][row] for name in RESULTS} for row in RESULTS["mean"]}
COLUMNS_SWAPPED = RESULTS | {"mean": RESULTS["sd"], "sd": RESULTS["mean"]}


def share_right(outcomes):
    return sum(any(re.search(right, h.text) for h in v.hints) for v, right in outcomes) / len(
        outcomes
    )


@pytest.mark.parametrize("plant", planting.CAUSES, ids=lambda plant: plant.__name__)
def test_a_planted_cause_is_found(plant):
    outcomes = list(planting.tries(plant, 80, random.Random(0)))
    if plant is planting.degrees_of_freedom:
        # A factor this near 1 often moves one or two last digits and no more, as noise does.
        assert share_right(outcomes) >= 0.75
        outcomes = [o for o in outcomes if sum(c.status == "failed" for c in o[0].numbers) > 2]
    assert share_right(outcomes) >= 0.9


@pytest.mark.parametrize("noise", planting.NOISES, ids=lambda noise: noise.__name__)
def test_noise_rarely_gets_a_hint(noise):
    hinted = [bool(verdict.hints) for verdict, _ in planting.tries(noise, 500, random.Random(0))]
    assert sum(hinted) / len(hinted) < 0.01


@pytest.mark.parametrize(
    ("results", "keys", "said", "fixed"),
    [
        (changed(lambda x: x / 100), {}, "`scale: 100`", {"scale": 100}),
        (changed(lambda x: x / 1200), {"scale": 100}, "`scale: 1200`", {"scale": 1200}),
        (changed(lambda x: x / 12**0.5), {}, "`scale: 3.464101615`", {"scale": "3.464101615"}),
        (RESULTS, {"scale": 100}, "remove the table's `scale`", {}),
        (TRANSPOSED, {}, "`transpose: true`", {"transpose": True}),
        (RESULTS, {"transpose": True}, "remove the table's `transpose`", {}),
        (
            COLUMNS_SWAPPED,
            {},
            "`columns: {mean: sd, sd: mean}`",
            {"columns": {"mean": "sd", "sd": "mean"}},
        ),
        (RESULTS, {"columns": {"mean": "sd", "sd": "mean"}}, "remove the table's `columns`", {}),
        (
            {
                row: cells | {"mean": cells["sd"], "sd": cells["mean"]}
                for row, cells in TRANSPOSED.items()
            },
            {"transpose": True},
            "`columns: {mean: sd, sd: mean}`",
            {"transpose": True, "columns": {"mean": "sd", "sd": "mean"}},
        ),
        (
            with_rows("mkt", "SMB", "HML", "a: b"),
            {"rows": {"Market": "mkt"}},
            '`rows: {Market: mkt, Size: SMB, Value: HML, Profit: "a: b"}`',
            {"rows": {"Market": "mkt", "Size": "SMB", "Value": "HML", "Profit": "a: b"}},
        ),
        (
            changed(lambda x: math.copysign(round(abs(x), 3) + 0.0007, x)),
            {},
            "`band: {last_digit: 1}`",
            {"band": {"last_digit": 1}},
        ),
    ],
)
def test_the_key_that_a_hint_names_makes_the_table_match(results, keys, said, fixed):
    (hint,) = hints_on(results, **keys)
    assert hint.endswith(said)
    assert not verdict_on(results, **fixed).is_red


def test_percent_points():
    text = "asset, share\nMarket, 51.2%\nSize, 28.7%\n"
    (hint,) = hints_on({"share": {"Market": 51.21, "Size": 28.68}}, text)
    assert hint.endswith("`percent: points`")


def test_no_key_is_named_that_would_spoil_the_rest_of_the_table():
    assert hints_on(changed(lambda x: x / 100, "mean", "sd")) == [
        "the published number is 100 times the result, as a percentage is to a fraction "
        "(8 of 8 misses, such as mean[Market])"
    ]


def test_each_cause_is_said_once_and_noise_is_left_out():
    results = changed(lambda x: x * x, "sd", results=changed(lambda x: -x, "mean"))
    results["skew"] = results["skew"] | {"Size": 0.4471}
    verdict = verdict_on(results)
    explained = {hint.text.partition(" (")[0]: hint.names for hint in verdict.hints}
    assert explained == {
        "the result has the right size and the other sign": {f"mean[{r}]" for r in TRANSPOSED},
        "the result is the published number squared, as a variance is to an SD": {
            f"sd[{row}]" for row in TRANSPOSED
        },
    }


def test_a_digit_or_two_are_no_evidence():
    text = "asset, mean\nMarket, 0.3\n"
    assert hints_on({"mean": {"Market": 0.025}}, text) == []
    assert hints_on({"mean": {"Market": 0.025}}, text.replace("0.3", "0.3000")) != []


def test_a_result_that_is_published_twice_is_no_evidence_of_a_swap():
    text = "asset, a, b\nx, 1.234, 1.234\ny, 5.678, 5.678\n"
    assert hints_on({"a": {"x": 1.234, "y": 5.678}, "b": {"x": 1.301, "y": 5.012}}, text) == []


def test_labels_that_start_from_zero_are_shifted():
    text = "decile, mean\n1, 0.512\n2, 0.287\n3, 0.368\n4, 0.254\n"
    (hint,) = hints_on({"mean": list(RESULTS["mean"].values())}, text)
    assert hint.startswith("the rows are shifted: the published '1' is the run's '0', ")
    assert "4 of 4 misses" in hint


def test_a_square_table_can_be_transposed_under_its_labels():
    rows = list(TRANSPOSED)[:3]
    results = {
        name: dict(zip(rows, TRANSPOSED[row].values(), strict=True))
        for name, row in zip(RESULTS, rows, strict=True)
    }
    (hint,) = hints_on(results, TABLE.partition("Profit")[0])
    assert hint.startswith("the table is transposed, but its labels are not (6 of 6")


def test_swapped_models_take_their_errors_with_them():
    swapped = {name.translate(str.maketrans("12", "21")): fit for name, fit in FITS.items()}
    (hint,) = hints_on(swapped, REGRESSIONS, parentheses="standard_error")
    assert hint.startswith("the columns '(1)' and '(2)' are swapped (8 of 8")


def test_a_shift_is_not_split_by_a_cause_that_fits_a_part_of_it():
    text = "term, estimate, se, z\na, 1.23456, 0.41234, 2.99403\nb, 2.14567, 0.73891, 2.90383\n"
    estimate, se, z = (
        {"a": a, "b": b} for a, b in [(1.23456, 2.14567), (0.41234, 0.73891), (2.99403, 2.90383)]
    )
    (hint,) = hints_on({"estimate": se, "se": z, "z": estimate}, text)
    assert hint.startswith("the columns are shifted")


def test_errors_in_brackets_that_were_taken_for_t_statistics():
    statistics = {
        f"{model}_t": {term: FITS[model][term] / se for term, se in FITS[f"{model}_se"].items()}
        for model in ("(1)", "(2)")
    }
    (hint,) = hints_on(FITS | statistics, REGRESSIONS, parentheses="t_statistic")
    assert hint.startswith("a t statistic and a standard error are mixed up")
    assert hint.endswith("`parentheses: standard_error`")


def test_each_model_has_its_own_degrees_of_freedom():
    results = changed(lambda x: x * (23 / 25) ** 0.5, "(1)_se", results=FITS)
    results = changed(lambda x: x * (58 / 60) ** 0.5, "(2)_se", results=results)
    (hint,) = hints_on(results, REGRESSIONS, parentheses="standard_error")
    assert "is √(n/(n-2)) times the result, for each one's own N" in hint
    assert "4 of 4 misses" in hint


def test_one_sd_with_the_other_divisor():
    case = ReferenceResult(source="A paper", expect={"mean": "3.21", "sd": "1.234"})
    with pytest.raises(
        AssertionError, match=r"hint: .* √\(n/\(n-1\)\) times the result, for n = 30"
    ):
        case.check({"mean": 3.212, "sd": 1.2342 * (29 / 30) ** 0.5, "n": 30})


def test_swapped_digits_need_a_table_that_is_otherwise_exact():
    results = RESULTS | {"sd": RESULTS["sd"] | {"Size": 3.7042}}
    assert "two digits are swapped" in hints_on(results)[0]
    assert hints_on(results | {"mean": RESULTS["mean"] | {"Size": 0.3333}}) == []


def test_the_mean_of_replicates_has_its_margin():
    case = ReferenceResult(source="A paper", replicates=50, expect={"a": "51.2", "b": "28.7"})
    rng = random.Random(0)
    draws = [{"a": rng.gauss(0.512, 0.01), "b": rng.gauss(0.287, 0.01)} for _ in range(50)]
    with pytest.raises(AssertionError, match=r"hint: .* 100 times .*2 of 2 misses"):
        case.check(draws)


def test_a_cause_in_one_column_of_a_large_table():
    rng = random.Random(0)
    rows = [[rng.uniform(1, 9) for _ in "abc"] for _ in range(400)]
    text = "row, a, b, c\n" + "".join(
        f"r{n}, {a:.3f}, {b:.3f}, {c:.3f}\n" for n, (a, b, c) in enumerate(rows)
    )
    columns = {"a": lambda x: x + 0.1, "b": lambda x: x / 12, "c": lambda x: x - 0.1}
    results = {
        name: {f"r{n}": change(row[at]) for n, row in enumerate(rows)}
        for at, (name, change) in enumerate(columns.items())
    }
    (hint,) = hints_on(results, text)
    assert "12 times the result, the factor that annualises months (400 of 1,200 misses" in hint


def test_an_output_whose_name_the_table_leaves_off(project):
    project.write("references/paper.csv", TABLE)
    rows = [["", *TRANSPOSED], *([name, *cells.values()] for name, cells in RESULTS.items())]
    project.write("references/out.csv", "\n".join(",".join(map(str, r)).lower() for r in rows))
    project.case("outputs: {t1: out.csv}\ntables: [{file: paper.csv}]", run=None)
    assert "hint: the table is transposed (12 of 12 misses" in project.repro("check").text


def test_every_report_has_the_hint_once(project):
    project.write("references/paper.csv", TABLE)
    results = changed(lambda x: -x, "mean")
    project.case(f"params: {json.dumps(results)}\ntables: [{{file: paper.csv}}]")
    outcome = project.repro("check", "--markdown", "r.md", "--html", "r.html", "--json", "r.json")
    pages = [(project.root / name).read_text(encoding="utf-8") for name in ("r.md", "r.html")]
    assert outcome.code == 1
    assert [text.count("right size") for text in (outcome.text, *pages)] == [1, 1, 1]
    (case,) = json.loads((project.root / "r.json").read_text())["cases"]
    hinted = [check["name"] for check in case["checks"] if "right size" in check.get("hint", "")]
    assert hinted == [f"mean[{row}]" for row in TRANSPOSED]


_NUMBERS = st.sampled_from(
    ["0", "0.0", "1", "-0.5", "12", "4.461", "1e-290", "1e99", "3e-99", "2e290"]
)
_NAMES = st.sampled_from(
    ["N", "a", "a_se", "a[x]", "a_se[x]", "b[x]", "a[y]", "se[x]", "x[a][ / ]"]
)
_VALUES = st.one_of(
    _NUMBERS.map(float),
    _NUMBERS.map(printed),
    st.floats(allow_nan=False, allow_infinity=False),
    st.sampled_from([NAN, printed("0.001", bound="<"), 10**400, 3, 25]),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(_NAMES, _NUMBERS, min_size=1), st.dictionaries(_NAMES, _VALUES))
def test_hints_change_no_verdict_whatever_the_numbers(expect, values):
    case = ReferenceResult(source="A paper", expect=expect)
    records = [Record([Attempt(Results(values))])]
    verdict = with_hints(judge(case, records))
    assert verdict._replace(hints=()) == judge(case, records)
    missed = {check.number.name for check in verdict.numbers if check.status == "failed"}
    assert all(hint.names <= missed for hint in verdict.hints)
