"""A paper's cells are found by labels or by blocks of values, and the spec keeps their places."""

import random

import pytest

from repro.paper.locate import link_line, locate, read_outputs
from tests.paper.locate.scenes import (
    csv,
    fit,
    fit_file,
    kept,
    markdown,
    outputs_of,
    read_lines,
    regression_table,
    results,
    tables_of,
)

RNG = random.Random(0)
FITS = [fit(RNG) for _ in range(5)]
FILES = {f"fit_{chr(97 + n)}.csv": fit_file(terms) for n, terms in enumerate(FITS)}
PAPER = regression_table([FITS[3], FITS[0], FITS[2]])
MEN = [["Wage", "21.3", "5.79"], ["Age", "41.2", "9.77"]]
WOMEN = [["Wage", "17.7", "4.44"], ["Age", "38.8", "8.55"]]
SUMMARY = ["Mean", "SD"]


def all_of(result, cells):
    return set(cells.values()) == {result}


def test_each_column_may_come_from_a_fit_of_its_own():
    (location,) = locate(tables_of(PAPER), outputs_of(FILES))
    files = {cell.column.name: found.block.file for cell, found in location.found.items()}
    assert files == {"(1)": "fit_d.csv", "(2)": "fit_a.csv", "(3)": "fit_c.csv"}
    assert len(location.found) == 36
    assert len(location.links) == 3
    assert {found.basis for found in location.found.values()} == {"values"}


@pytest.mark.parametrize("term", range(6))
def test_a_wrong_row_differs_although_another_fit_has_its_numbers(term):
    pasted = [*FITS[3][:term], FITS[1][term], *FITS[3][term + 1 :]]
    (cells,) = results(regression_table([pasted, FITS[0]]), FILES)
    assert sorted(cells.values()) == ["agrees"] * 22 + ["differs"] * 2


@pytest.mark.parametrize("seed", range(5))
def test_a_changed_output_turns_its_cell_red_and_no_other(seed):
    rng, lines = random.Random(seed), kept(locate(tables_of(PAPER), outputs_of(FILES)))
    term, role = rng.randrange(6), rng.randrange(2)
    terms = [list(each) for each in FITS[0]]
    terms[term][role] += rng.choice([0.002, 7])
    (cells,) = results(PAPER, FILES | {"fit_a.csv": fit_file(terms)}, lines)
    assert sorted(cells.values()) == ["agrees"] * 35 + ["differs"]
    assert next(n for n, r in cells.items() if r == "differs").startswith(["(2)[", "(2)_se"][role])


def test_kept_lines_hold_when_every_number_changes():
    lines = kept(locate(tables_of(PAPER), outputs_of(FILES)))
    rotated = dict(zip(FILES, [*list(FILES.values())[1:], FILES["fit_a.csv"]], strict=True))
    assert all_of("differs", *results(PAPER, rotated, lines))


def test_a_kept_line_whose_file_is_gone_is_told_and_not_searched_for():
    lines = kept(locate(tables_of(PAPER), outputs_of(FILES)))
    moved = {name.replace("fit_a", "other"): text for name, text in FILES.items()}
    (location,) = locate(tables_of(PAPER), outputs_of(moved), lines)
    assert len(location.found) == 24
    assert "'fit_a.csv'" in location.problems[0]


def test_an_estimate_never_pairs_with_an_error():
    mixed = [[(se, abs(b)) for b, se in FITS[0]]]
    files = {"a.csv": fit_file([(abs(b), se) for b, se in FITS[0]])}
    (cells,) = results(regression_table(mixed), files)
    assert "agrees" not in cells.values()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Men", "Women"], ["Men", "Women"]),
        (["Men", "Women"], ["male", "female"]),
        (["Season 1", "Season 2"], ["s1", "s2"]),
        (["Education", "Experience"], ["educ", "exper"]),
        (["(1)", "(2)"], ["(1)", "(2)"]),
        (["(1)", "(2)"], ["fit1", "fit2"]),
        (["Power cost of effort", "Exponential cost of effort"], ["fit_pow_b", "fit_exp_b"]),
    ],
)
def test_swapped_labelled_columns_are_never_green(ours, theirs):
    rows = [[name, f"{a:.3f}", f"{b:.3f}"] for name, (a, b) in zip("ABCDEF", FITS[0], strict=True)]
    paper = markdown("1: Effects", ours, rows)
    assert all_of("agrees", *results(paper, {"a.csv": csv(theirs, rows)}))
    (cells,) = results(paper, {"a.csv": csv(theirs[::-1], rows)})
    assert "agrees" not in cells.values()


@pytest.mark.parametrize("names", [("table1", "table2"), ("men", "women")])
def test_a_stale_paste_is_held_to_the_file_that_names_it(names):
    paper = markdown("1: Men", SUMMARY, MEN) + markdown("2: Women", SUMMARY, MEN)
    files = {f"{names[0]}.csv": csv(SUMMARY, MEN), f"{names[1]}.csv": csv(SUMMARY, WOMEN)}
    first, second = results(paper, files)
    assert all_of("agrees", first)
    assert all_of("differs", second)


def test_a_lone_number_is_not_located():
    paper = markdown("1: Fit", ["Pooled"], [["Elasticity", f"{FITS[0][2][0]:.5f}"]])
    assert all_of("not_found", *results(paper, FILES))


def test_a_table_is_not_blamed_on_the_output_of_its_sister():
    sister = [(b + 0.2 * (n % 2), se) for n, (b, se) in enumerate(FITS[0])]
    paper = regression_table([FITS[0]]) + regression_table([sister], "2: Without outliers")
    first, second = results(paper, FILES)
    assert all_of("agrees", first)
    assert all_of("not_found", second)


def test_a_transposed_output_in_another_unit_keeps_both_in_its_line():
    rows = [
        [name, f"{100 * a:.2f}", f"{100 * b:.2f}"]
        for name, (a, b) in zip("ABCDEF", FITS[0], strict=True)
    ]
    paper = markdown("1: Shares", ["East", "West"], rows)
    columns = zip(["East", "West"], zip(*FITS[0], strict=True), strict=True)
    files = {"a.csv": csv(list("ABCDEF"), [[name, *values] for name, values in columns])}
    (location,) = locate(tables_of(paper), outputs_of(files))
    assert list(map(link_line, location.links)) == [
        "- {table: 1, file: a.csv, scale: 100, transpose: true}"
    ]
    assert all_of("agrees", *results(paper, files, kept([location])))


def test_the_line_of_the_nearest_candidate_accepts_it():
    paper = markdown(
        "1: Plots", ["Spring", "Autumn"], [["North", "4.2", "1.3"], ["South", "6.1", "9.9"]]
    )
    files = {"a.csv": csv(["x", "y"], [["North", 4.21, 1.31], ["South", 6.12, 7.4]])}
    (location,) = locate(tables_of(paper), outputs_of(files))
    assert not location.found
    (cells,) = results(paper, files, read_lines([link_line(location.nearest.link)]))
    assert sorted(cells.values()) == ["agrees"] * 3 + ["differs"]


def test_awkward_names_survive_the_spec():
    rows = [["a: b", "4.251"], ["null", "6.173"], ["[x], {y}", "9.442"], ["# *q", "1.318"]]
    paper = markdown("1: Plots", ["Yield"], rows)
    files = {"a b.csv": csv(["m"], [[f"r{'xyzw'[n]}", value] for n, (_, value) in enumerate(rows)])}
    lines = kept(locate(tables_of(paper), outputs_of(files)))
    assert list(lines[0].rows) == [name for name, _ in rows]


def test_json_is_searched_and_a_bad_file_is_listed(tmp_path):
    texts = {
        "a.json": '{"Mean": {"Wage": 21.297, "Age": 41.23}, "SD": {"Wage": 5.7861, "Age": 9.771}}',
        "b.json": "{",
        "c.py": csv(SUMMARY, MEN),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    outputs = read_outputs({name: tmp_path / name for name in texts})
    (location,) = locate(tables_of(markdown("1: Men", SUMMARY, MEN)), outputs)
    assert [found.block.file for found in location.found.values()] == ["a.json"] * 4
    assert list(outputs.unread) == ["b.json"]


def test_a_row_that_is_printed_beside_each_fit(tmp_path):
    means = ["17.32", "48.91", "26.57", "39.14", "73.68"]
    log = "".join(
        f". regress y{n}\n\n{_stata(terms)}\n. summarize y{n}\n\n"
        "    Variable |        Obs        Mean\n-------------+-----------------------\n"
        f"          y{n} |        586    {mean}12\n\n"
        for n, (terms, mean) in enumerate(zip(FITS, means, strict=True))
    )
    (tmp_path / "run.log").write_text(log)
    row = f"| Control level | {' | '.join([*means[:4], '70.01'])} |\n\nStandard"
    tables = tables_of(regression_table(FITS).replace("\nStandard", row))
    (location,) = locate(tables, read_outputs({"run.log": tmp_path / "run.log"}))
    found = [f.cell.printed for c, f in location.found.items() if c.row.name == "Control level"]
    assert found == [f"{mean}12" for mean in means]


def _stata(terms):
    rule = "-" * 13 + "+" + "-" * 24
    rows = (f"{'v' + chr(97 + n):>12} | {b:10.6f} {se:11.6f}" for n, (b, se) in enumerate(terms))
    return "\n".join(["-" * 38, "           y |      Coef.   Std. Err.", rule, *rows, "-" * 38, ""])


def test_the_ends_of_an_interval_can_be_mapped_in_a_table_of_the_spec(project):
    project.write("references/t.csv", ",Share,lo,hi\nEast,0.412,0.371,0.453\n")
    project.write(
        "references/p.md", markdown("1", ["Share", "CI"], [["East", "0.41", "[0.37, 0.45]"]])
    )
    table = "{file: p.md, parentheses: interval, prefix: t, columns: {CI_low: lo, CI_high: hi}}"
    project.case(f"outputs: {{t: t.csv}}\ntables: [{table}]", run=None)
    assert project.repro("check").code == 0


@pytest.mark.filterwarnings("error")
def test_extreme_numbers_spoil_no_other():
    rows = [*MEN, ["Odds", "1e400", "-1e308"], ["Risk", "1e-400", "<0.001"]]
    (cells,) = results(markdown("1: Men", SUMMARY, rows), {"table1.csv": csv(SUMMARY, rows)})
    assert cells["Mean[Wage]"] == cells["SD[Age]"] == "agrees"
