"""A number is not verified by another measure that happens to have its digits."""

import random

import pytest

from tests.paper.locate.scenes import NAMES, csv, markdown, results
from tests.paper.locate.test_crossing import A, outcomes

SPREADS = [[name, f"{b:.4f}", f"{se:.4f}"] for name, (b, se) in zip(NAMES, A, strict=True)]
WITH_ERRORS = [[*row, f"{float(row[2]) / 30:.4f}"] for row in SPREADS]
IN_BRACKETS = [[name, f"{b} ({se})"] for name, b, se in SPREADS]


@pytest.mark.parametrize(
    "paper",
    [
        markdown("1: Soils", ["Mean", "SE"], SPREADS),
        markdown("1: Soils", ["Mean"], IN_BRACKETS) + "Standard errors in parentheses.\n",
    ],
    ids=["column", "brackets"],
)
@pytest.mark.parametrize("file", ["s.csv", "table1.csv"])
@pytest.mark.parametrize(
    "output",
    [csv(["mean", "sd"], SPREADS), csv(["mean", "sd", "std.error"], WITH_ERRORS)],
    ids=["no error", "another error"],
)
def test_a_standard_error_is_not_verified_by_a_standard_deviation(paper, file, output):
    (cells,) = results(paper, {file: output})
    errors = [result for name, result in cells.items() if "SE" in name or "_se" in name]
    assert len(errors) == len(NAMES)
    assert "agrees" not in errors


def test_a_standard_deviation_is_not_verified_by_a_standard_error():
    (cells,) = results(
        markdown("1: Soils", ["Mean", "SD"], SPREADS), {"s.csv": csv(["mean", "se"], SPREADS)}
    )
    assert {result for name, result in cells.items() if "SD" in name} == {"not_found"}


def test_the_standard_deviation_of_an_estimate_is_its_error():
    paper = markdown("1: Soils", ["Yield"], IN_BRACKETS) + "Standard errors in parentheses.\n"
    assert outcomes(paper, {"s.csv": csv(["coef", "std"], SPREADS)}) == {"agrees"}


@pytest.mark.parametrize(("label", "name"), [("SE", "sd"), ("SD", "se")])
def test_an_estimate_elsewhere_in_the_table_does_not_make_a_deviation_an_error(label, name):
    paper = markdown("1: Soils", ["Mean", label, "Coefficient"], WITH_ERRORS)
    (cells,) = results(paper, {"s.csv": csv(["mean", name, "coef"], WITH_ERRORS)})
    assert {result for cell, result in cells.items() if label in cell} == {"not_found"}


def test_a_variance_is_not_held_to_a_standard_deviation():
    rows = [[name, f"{b:.4f}", f"{se:.4f}"] for name, (b, se) in zip(NAMES, A, strict=True)]
    (cells,) = results(
        markdown("1: Soils", ["Mean", "Variance"], rows), {"s.csv": csv(["mean", "sd"], rows)}
    )
    assert {result for name, result in cells.items() if "Variance" in name} == {"not_found"}


RNG = random.Random(1)
SHARES, OWN, OTHER = ([f"{RNG.uniform(0.05, 0.95):.4f}" for _ in NAMES] for _ in range(3))
UNLIKE = [
    ("Mean", "mean", "50%"),
    ("P25", "25%", "75%"),
    ("Q1", "1st Qu.", "3rd Qu."),
    ("IQR", "iqr", "sd"),
    ("Standard deviation", "stdev", "iqr"),
    ("Skewness", "skew", "kurtosis"),
    ("Lower", "lower", "upper"),
    ("RMSE", "rmse", "mae"),
    ("MSE", "mse", "rmse"),
    ("Precision", "precision", "recall"),
    ("Accuracy (%)", "acc", "f1"),
    ("Pearson", "pearson", "spearman"),
]
MORE_EXACT = [
    ("Odds ratio", "OR", "estimate"),
    ("Robust SE", "robust_se", "se"),
    ("Adjusted p", "p_adj", "p"),
]


def laid_out(columns, across):
    if across:
        return NAMES, [[label, *numbers] for label, numbers in columns.items()]
    return list(columns), [list(row) for row in zip(NAMES, *columns.values(), strict=True)]


def judged(printed, output, file, across=False):
    paper = markdown("1: Soils", *laid_out({"Share": SHARES} | printed, across))
    return outcomes(paper, {file: csv(*laid_out({"share": SHARES} | output, across))})


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize("file", ["s.csv", "table1.csv"])
@pytest.mark.parametrize(("label", "own", "other"), UNLIKE)
def test_a_measure_agrees_under_its_own_name_only(label, own, other, file, across):
    assert judged({label: OWN}, {own: OWN}, file, across) == {"agrees"}
    assert judged({label: OWN}, {other: OWN}, file, across) != {"agrees"}


@pytest.mark.parametrize("file", ["s.csv", "table1.csv"])
@pytest.mark.parametrize(("label", "own", "other"), UNLIKE + MORE_EXACT)
def test_a_measure_is_held_to_its_own_column_where_the_output_has_both(label, own, other, file):
    output = {other: OTHER, own: OWN}
    assert judged({label: OWN}, output, file) == {"agrees"}
    assert judged({label: OTHER}, output, file) != {"agrees"}


def test_the_mean_of_many_runs_may_be_an_accuracy():
    assert judged({"Accuracy": OWN}, {"mean": OWN}, "s.csv") == {"agrees"}
