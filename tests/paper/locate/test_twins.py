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
