"""Parts of a paper that stand at each other's results differ, though all their numbers are there."""

import random

import pytest

from tests.paper.locate.scenes import (
    NAMES,
    fit,
    fit_file,
    markdown,
    read_lines,
    regression_table,
    results,
)

RNG = random.Random(1)
A, B, C = fit(RNG), fit(RNG), fit(RNG)


def columns(header, fits):
    table = regression_table(fits)
    return table.replace(" | ".join(f"({n + 1})" for n in range(len(fits))), " | ".join(header))


def panels(titles, fits):
    rows = []
    for title, terms in zip(titles, fits, strict=True):
        named = zip(NAMES, terms, strict=True)
        rows += [[title, "", ""], *([name, f"{b:.3f}", f"{se:.3f}"] for name, (b, se) in named)]
    return markdown("1: Yields", ["Estimate", "SE"], rows)


def tables(captions, fits):
    return "".join(regression_table([f], c) for c, f in zip(captions, fits, strict=True))


def stata(outcome, terms, condition="", names=("va", "vb", "vc", "vd", "ve", "vf")):
    rule = "-" * 13 + "+" + "-" * 40
    rows = [
        f"{name:>12} | {b:10.6f} {se:10.6f} {b / se:8.2f}   0.500"
        for name, (b, se) in zip(names, terms, strict=True)
    ]
    header = f"{outcome:>12} |      Coef.  Std. Err.        t   P>|t|"
    command = f". reg {outcome} {' '.join(names)} {condition}"
    return "\n".join([command, "", "-" * 54, header, rule, *rows, "-" * 54, "", ""])


def long_file(groups):
    rows = [
        f"v{chr(97 + n)},{group},{terms[n][0]:.6f},{terms[n][1]:.6f}\n"
        for n in range(6)
        for group, terms in zip(groups, (A, B), strict=True)
    ]
    return "term,group,estimate,std.error\n" + "".join(rows)


def outcomes(paper, files, lines=()):
    return {result for cells in results(paper, files, lines) for result in cells.values()}


BY_OUTCOME = {"run.log": stata("lwage", A) + stata("hours", B)}
SCENES = {
    "outcomes": (columns, ["Wage", "Hours"], BY_OUTCOME),
    "files": (columns, ["OLS", "IV"], {"ols.csv": fit_file(A), "iv.csv": fit_file(B)}),
    "numbered files": (columns, ["k = 5", "k = 9"], {"k5.csv": fit_file(A), "k9.csv": fit_file(B)}),
    "samples": (
        columns,
        ["Men", "Women"],
        {"run.log": stata("y", A, "if male") + stata("y", B, "if female")},
    ),
    "groups": (columns, ["Wheat", "Barley"], {"tidy.csv": long_file(["wheat", "barley"])}),
    "panels": (panels, ["Panel A: Wage", "Panel B: Hours"], BY_OUTCOME),
    "tables": (tables, ["1: Effects on wages", "2: Effects on hours"], BY_OUTCOME),
}


@pytest.mark.parametrize("scene", SCENES)
def test_parts_at_their_own_results_agree(scene):
    layout, labels, files = SCENES[scene]
    assert outcomes(layout(labels, [A, B]), files) == {"agrees"}


@pytest.mark.parametrize("scene", SCENES)
def test_swapped_parts_differ(scene):
    layout, labels, files = SCENES[scene]
    assert outcomes(layout(labels, [B, A]), files) == {"differs"}


def test_headings_that_slipped_by_one_column_differ():
    files = {"run.log": BY_OUTCOME["run.log"] + stata("tenure", C)}
    assert outcomes(columns(["Wage", "Hours", "Tenure"], [B, C, A]), files) == {"differs"}


def test_a_column_beside_the_swapped_ones_still_agrees():
    files = {"run.log": BY_OUTCOME["run.log"] + stata("tenure", C)}
    (cells,) = results(columns(["Wage", "Hours", "Tenure"], [B, A, C]), files)
    assert {name[:6] for name, result in cells.items() if result == "agrees"} == {"Tenure"}


@pytest.mark.parametrize(
    ("header", "log"),
    [
        (["Men", "Women"], stata("y", A, "if female == 0") + stata("y", B, "if male == 0")),
        (["Without north", "Without south"], stata("y", A, "if south") + stata("y", B, "if north")),
        (
            ["Wage", "Hours"],
            stata("y", A, names=("hours", "vb", "vc", "vd", "ve", "vf"))
            + stata("z", B, names=("wage", "vb", "vc", "vd", "ve", "vf")),
        ),
        (["Wave 1", "Wave 2"], stata("m2", A) + stata("m1", B)),
    ],
    ids=["denied", "left out", "regressors", "other numbers"],
)
def test_words_that_do_not_name_a_fit_cross_nothing(header, log):
    assert outcomes(columns(header, [A, B]), {"run.log": log}) == {"agrees"}


def test_the_spec_overrules_crossed_names():
    rows = ", ".join(f"{name}: v{chr(97 + n)}" for n, name in enumerate(NAMES))
    lines = read_lines(
        f"- {{table: 1, file: {file}, rows: {{{rows}}}, "
        f"columns: {{{column}: Estimate, {column}_se: Std. Error}}}}"
        for column, file in (("OLS", "iv.csv"), ("IV", "ols.csv"))
    )
    assert outcomes(columns(["OLS", "IV"], [B, A]), SCENES["files"][2], lines) == {"agrees"}
