"""A part of a paper is not verified by one output while its words name another."""

import pytest

from repro.paper.locate import locate
from tests.paper.locate.scenes import (
    NAMES,
    csv,
    fit_file,
    markdown,
    outputs_of,
    results,
    tables_of,
)
from tests.paper.locate.test_crossing import (
    BY_OUTCOME,
    A,
    B,
    C,
    columns,
    long_file,
    outcomes,
    panels,
    stata,
    tables,
)


def scores(caption, terms):
    return markdown(
        caption, ["Score"], [[n, f"{b:.4f}"] for n, (b, _) in zip(NAMES, terms, strict=True)]
    )


def two_files(own, twin):
    return {own: fit_file(A), twin: fit_file(B)}


def one_table(caption):
    return lambda terms: tables([f"1: {caption}"], [terms])


SPLITS = csv(["test", "train"], [[n, a, b] for n, (a, _), (b, _) in zip(NAMES, A, B, strict=True)])
SAMPLES = stata("y", A, "if female") + stata("y", B, "if male")
SCENES = {
    "outcome": (one_table("Effects on wages"), BY_OUTCOME, "not_found"),
    "sample": (one_table("Effects for women"), {"run.log": SAMPLES}, "differs"),
    "pooled": (
        one_table("Effects for women"),
        {"run.log": stata("y", A, "if female") + stata("y", B)},
        "not_found",
    ),
    "file": (one_table("Probit estimates"), two_files("probit.csv", "tobit.csv"), "not_found"),
    "folder": (one_table("Women"), two_files("women/fit.csv", "men/fit.csv"), "differs"),
    "year": (one_table("Yields in 2010"), two_files("fit_2010.csv", "fit_2015.csv"), "differs"),
    "old copy": (one_table("Yields"), two_files("table1.csv", "table1_old.csv"), "not_found"),
    "column": (lambda terms: columns(["Wage"], [terms]), BY_OUTCOME, "not_found"),
    "panel": (lambda terms: panels(["Panel A: Wage"], [terms]), BY_OUTCOME, "not_found"),
    "group": (one_table("Wheat"), {"tidy.csv": long_file(["wheat", "barley"])}, "not_found"),
    "split": (lambda terms: scores("1: On the test set", terms), {"m.csv": SPLITS}, "not_found"),
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_part_with_the_numbers_that_its_words_name_agrees(scene):
    paper, files, _ = SCENES[scene]
    assert outcomes(paper(A), files) == {"agrees"}


@pytest.mark.parametrize("scene", SCENES)
def test_a_part_with_the_numbers_of_a_twin_is_not_verified(scene):
    paper, files, result = SCENES[scene]
    assert outcomes(paper(B), files) == {result}


@pytest.mark.parametrize(
    "caption", ["Effects on wages and hours", "Effects on time at work", "Without wages"]
)
def test_words_that_do_not_prefer_the_twin_take_nothing_back(caption):
    assert outcomes(one_table(caption)(B), BY_OUTCOME) == {"agrees"}


def test_a_twin_that_another_table_shows_takes_nothing_back():
    paper = tables(["1: Effects on wages", "2: Time at work, beside wages"], [A, B])
    assert outcomes(paper, BY_OUTCOME) == {"agrees"}


def test_the_nearest_output_says_why_it_was_not_taken_and_its_line_accepts_it():
    paper, files = one_table("Probit estimates")(B), two_files("probit.csv", "tobit.csv")
    (location,) = locate(tables_of(paper), outputs_of(files))
    assert location.nearest.block.file == "tobit.csv"
    assert "probit.csv" in location.nearest.doubt
    assert outcomes(paper, files, [location.nearest.link]) == {"agrees"}


def test_one_output_does_not_verify_two_tables_of_other_subjects():
    paper = tables(["1: Effects on hours", "2: Effects on wages"], [A, A])
    first, second = results(paper, {"run.log": stata("lwage", A) + stata("z", C)})
    assert (set(first.values()), set(second.values())) == ({"not_found"}, {"agrees"})


def test_a_table_may_be_printed_again():
    paper = tables(["1: Effects on wages", "2: Effects on wages, again"], [A, A])
    assert outcomes(paper, {"run.log": stata("lwage", A)}) == {"agrees"}


def test_a_percent_is_not_a_hundred_times_another_percent():
    shares = [abs(b) for b, _ in A]
    paper = markdown(
        "1: Shares", ["Share"], [[n, f"{100 * s:.2f}%"] for n, s in zip(NAMES, shares, strict=True)]
    )
    file = csv(["Share"], [[n, f"{s:.4f}%"] for n, s in zip(NAMES, shares, strict=True)])
    assert outcomes(paper, {"table1.csv": file}) == {"differs"}


def test_a_variance_is_not_held_to_a_standard_deviation():
    rows = [[name, f"{b:.4f}", f"{se:.4f}"] for name, (b, se) in zip(NAMES, A, strict=True)]
    (cells,) = results(
        markdown("1: Soils", ["Mean", "Variance"], rows), {"s.csv": csv(["mean", "sd"], rows)}
    )
    assert {result for name, result in cells.items() if "Variance" in name} == {"not_found"}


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


def two_formats(other_rows):
    paper = markdown("1: Soils", ["Mean", "SD"], SPREADS)
    other = csv(["Mean", "SD"], other_rows).replace(",", "\t")
    return paper, {"table1.csv": csv(["Mean", "SD"], SPREADS), "table1.tsv": other}


@pytest.mark.parametrize("other", ["7.7777", "0.00"])
def test_a_cell_is_not_verified_while_its_table_in_another_format_has_another_number(other):
    paper, files = two_formats([[NAMES[0], other, SPREADS[0][2]], *SPREADS[1:]])
    (cells,) = results(paper, files)
    assert cells.pop(f"Mean[{NAMES[0]}]") == "not_found"
    assert set(cells.values()) == {"agrees"}


@pytest.mark.parametrize(("scale", "digits"), [(1, 4), (1, 1), (100, 0)])
def test_another_format_may_round_or_change_the_unit(scale, digits):
    rows = [[n, *(f"{scale * float(x):.{digits}f}" for x in pair)] for n, *pair in SPREADS]
    assert outcomes(*two_formats(rows)) == {"agrees"}
