"""The ledger holds every cell once, and the verdict follows from it."""

import shutil
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.paper.packages import (
    EFFECTS,
    EFFECTS_CSV,
    PLOTS,
    PLOTS_CSV,
    RUN,
    add_to_spec,
    computes,
    judged,
    verify,
    verify_outputs,
    verify_program,
)

ROWS = [["Yield", "Rain", "Slope"], ["Nitrogen", "Potash", "Lime"], ["Wage", "Tenure", "Hours"]]
RANK = {"matches_outputs": 2, "minor_differences": 1, "differences": 0, "incomplete": 0}
"""Losing the output that differs leaves a paper incomplete, which is no better."""
FATES = {
    "same": lambda n: f"{n / 100:.2f}",
    "finer": lambda n: f"{n / 100 + 0.001:.3f}",
    "last digit": lambda n: f"{(n + 1) / 100:.2f}",
    "wrong": lambda n: f"{n / 37:.2f}",
    "coarse": lambda n: f"{n / 100:.0f}",
    "blank": lambda n: "",
}
CELL = st.tuples(st.integers(101, 9999), st.sampled_from(["same"] * 8 + list(FATES)))
TABLE = st.lists(st.tuples(CELL, CELL), min_size=1, max_size=3)
OUTPUT = st.sampled_from(["table"] * 4 + ["absent", "empty", "binary", "prose"])


@settings(
    max_examples=15,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(tables=st.lists(st.tuples(TABLE, OUTPUT), min_size=1, max_size=3), data=st.data())
def test_each_cell_is_entered_once_and_losing_an_output_never_helps(project, tables, data):
    shutil.rmtree(project.root / "out", ignore_errors=True)
    project.write("out/notes.txt", "No results here.\n")
    paper, cells = "", Counter()
    for number, ((rows, output), names) in enumerate(zip(tables, ROWS, strict=False), 1):
        paper += f"Table {number}: Part {number}\n\n| | Mean | SD |\n|---|---|---|\n"
        csv = ",Mean,SD\n"
        for name, row in zip(names, rows, strict=False):
            printed = [FATES["same"](n) for n, _ in row]
            paper += f"| {name} | {' | '.join(printed)} |\n"
            cells.update(
                (str(number), name, *pair) for pair in zip(["Mean", "SD"], printed, strict=True)
            )
            csv += ",".join([name, *(FATES[fate](n) for n, fate in row)]) + "\n"
        paper += "\n"
        texts = {"table": csv, "empty": "", "binary": "\0\1\2", "prose": "It rose by 4.25.\n"}
        if output in texts:
            project.write(f"out/table{number}.csv", texts[output])
    project.write("paper.md", paper)

    def entered(found):
        numbers = (n for n in found.paper["numbers"] if n["table"])
        return Counter((n["table"], *n["row"], *n["column"], n["printed"]) for n in numbers)

    before = verify(project)
    data.draw(st.sampled_from(sorted((project.root / "out").iterdir()))).unlink()
    by_the_spec = judged(project, "check", "--in-process")
    afresh = verify(project)
    is_right = all(
        out == "table"
        and all(
            f in ("same", "finer") or (FATES[f](n) and float(FATES[f](n)) == n / 100)
            for row in rows
            for n, f in row
        )
        for rows, out in tables
    )
    assert before.code == 1 or is_right
    for found in (before, by_the_spec, afresh):
        assert entered(found) == cells
        assert RANK[found.verdict] <= RANK[before.verdict]
        assert (found.code == 0) == (found.verdict == "matches_outputs")


@pytest.mark.parametrize(
    ("mean", "result", "verdict"),
    [
        ("4.2549", "agrees", "matches_outputs"),
        ("4.259", "last_digit", "minor_differences"),
        ("4.75", "differs", "differences"),
        ("-4.251", "differs", "differences"),
        ("", "not_found", "incomplete"),
    ],
)
def test_one_number_decides_the_verdict(project, mean, result, verdict):
    found = verify_outputs(project, PLOTS, table1=PLOTS_CSV.replace("4.251", mean))
    assert found.results("1") == [result, "agrees", "agrees", "agrees"]
    assert (found.verdict, found.code) == (verdict, int(result != "agrees"))


def test_an_output_with_too_few_digits_is_inconclusive(project):
    found = verify_outputs(
        project, PLOTS, table1=PLOTS_CSV.replace("4.251", "4.3").replace("61.71", "61.7")
    )
    assert (found.results("1")[0], found.verdict) == ("inconclusive", "incomplete")


@pytest.mark.parametrize(("rain", "result"), [("61.71", "agrees"), ("61.70", "inconclusive")])
def test_zeros_are_taken_as_dropped_only_in_a_column_that_drops_them(project, rain, result):
    output = PLOTS_CSV.replace("4.251", "4.5").replace("61.71", rain)
    assert (
        verify_outputs(project, PLOTS.replace("4.25", "4.50"), table1=output).results("1")[0]
        == result
    )


def test_a_table_with_no_output_leaves_the_paper_incomplete(project):
    found = verify_outputs(project, PLOTS + EFFECTS, table1=PLOTS_CSV, table2=",Low,High\n")
    assert (found.code, found.verdict) == (1, "incomplete")
    assert (set(found.results("1")), set(found.results("2"))) == ({"agrees"}, {"not_found"})
    assert found.last_line == (
        "verify FAILED: incomplete: 1 of 2 tables matches the outputs; of 8 numbers, 4 agree, "
        "4 not found; nothing was rerun; not checked: 0 figures, 0 numbers in the text"
    )


def test_only_a_run_reproduces(project):
    assert set(verify_outputs(project, PLOTS, table1=PLOTS_CSV).results("1", "origin")) == {"read"}
    shutil.rmtree(project.root / "out")
    found = verify_program(project, PLOTS, computes("table1.csv", PLOTS_CSV))
    assert (found.code, found.verdict, set(found.results("1", "origin"))) == (
        0,
        "reproduced",
        {"computed"},
    )
    assert "the code was rerun" in found.last_line


@pytest.mark.parametrize(
    "crash",
    [
        "raise KeyError('rainfall_total')",
        "import sys; sys.exit('\\x1b[31mKeyError\\x1b[39m: rainfall_total')",
        "import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', '{}[\"rainfall_total\"]'])",
        "open('main.log', 'w').write('. rainfall_total\\ncommand rainfall_total is unrecognized\\nr(199);\\n')",
    ],
)
def test_a_failed_step_is_shown_and_keeps_the_tables_that_came_out(project, crash):
    found = verify_program(project, PLOTS, computes("table1.csv", PLOTS_CSV) + crash)
    assert (found.code, found.verdict, set(found.results("1"))) == (1, "incomplete", {"agrees"})
    error = found.report["cases"][0]["steps"][0]["error"]
    assert "rainfall_total" in error and error.splitlines()[-1] in found.text
    assert "\\x1b" not in found.text and "1 step failed" in found.last_line


def test_the_spec_keeps_where_a_number_was_so_that_a_change_differs(project):
    verify_program(project, PLOTS, computes("results.csv", PLOTS_CSV))
    project.write(
        "a.py", computes("results.csv", ",Mean,SD\nYield,7.771,2.222\nRain,33.33,5.555\n")
    )
    found = judged(project, "check")
    assert set(zip(found.results("1"), found.results("1", "basis"), strict=True)) == {
        ("differs", "spec")
    }


def test_a_table_that_is_added_later_must_be_found_too(project):
    assert verify_outputs(project, PLOTS, table1=PLOTS_CSV).code == 0
    project.write("paper.md", PLOTS + EFFECTS)
    assert judged(project, "check").verdict == "incomplete"
    project.write("out/table2.csv", EFFECTS_CSV)
    assert judged(project, "check").code == 0


def test_a_located_table_that_the_paper_has_lost_is_not_green(project):
    verify_outputs(project, PLOTS + EFFECTS, table1=PLOTS_CSV, table2=EFFECTS_CSV)
    project.write("paper.md", PLOTS)
    found = judged(project, "check")
    assert found.verdict == "incomplete" and "`located` names Table 2, which the" in found.text


def test_a_paper_and_its_supplement_have_one_exit_code(project):
    project.write("si.md", EFFECTS.replace("Table 2", "Table S1"))
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    found = verify(project, paper="paper.md si.md")
    verdicts = {paper["file"]: paper["verdict"] for paper in found.report["papers"]}
    assert (found.code, verdicts) == (1, {"paper.md": "matches_outputs", "si.md": "incomplete"})


def test_a_paper_with_nothing_to_check_is_not_green(project):
    found = verify_outputs(project, "Yields rose by 4.25 tons.\n", table1=PLOTS_CSV)
    assert (found.code, found.verdict) == (1, "incomplete") and "no table was found" in found.text


def test_only_quoted_numbers_of_the_text_decide(project):
    assert verify_outputs(project, "We sowed 77 plots.\n\n" + PLOTS, table1=PLOTS_CSV).code == 0
    project.write("n.json", '{"plots": 78}')
    project.edit("references/paper.yaml", "outputs:", "outputs:\n  n: n.json")
    add_to_spec(project, "quotes: [{file: ../paper.md, text: 'sowed {n[plots]} plots'}]")
    found = judged(project, "check")
    assert (found.verdict, found.results(None)) == ("minor_differences", ["last_digit"])


def test_an_entry_of_tables_gives_its_band_and_what_it_ignores_still_counts(project):
    project.write("paper.md", PLOTS)
    project.write("m.py", "def run(): return {'Mean': {'Yield': 43 / 10, 'Rain': 620 / 10}}")
    project.case(
        "paper: ../paper.md\ntables: [{file: ../paper.md, band: {rel: 2%}, ignore: [SD]}]",
        run="m:run",
    )
    found = judged(project, "check")
    assert (found.code, found.results("1")) == (1, ["agrees", "not_found", "agrees", "not_found"])
    assert "not as printed: 2 numbers only inside a band that the spec gives" in found.text


def test_a_check_beside_the_paper_can_fail_the_case(project):
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    project.edit("references/paper.yaml", "outputs:", "outputs:\n  t: out/table1.csv")
    add_to_spec(project, "expect: {'t[Mean][Yield]': 9.9}")
    found = judged(project, "check")
    assert found.code == 1 and found.last_line.endswith("1 of the spec's other checks did not pass")


def test_a_protocol_is_required_of_a_paper_s_case_too(project):
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    add_to_spec(project, "protocol: strict")
    found = judged(project, "check")
    assert found.code == 1 and "no result confirms the protocol" in found.last_line


def test_a_run_in_place_that_writes_over_the_paper_is_not_green(project):
    project.write(
        "paper.tex", r"\begin{document}\begin{table}\caption{A}\input{t}\end{table}\end{document}"
    )
    table = "\\begin{tabular}{lrr} & Mean & SD \\\\\nYield & 4.25 & 1.31 \\\\\nRain & 61.7 & 9.44 \\\\\n\\end{tabular}\n"
    project.write("t.tex", table)
    (project.root / "a.py").write_text(computes("t.tex", table.replace("4.25", "7.77")))
    assert verify(project, "--command", RUN, paper="paper.tex").verdict == "differences"
    assert (project.root / "t.tex").read_text() == table
    project.edit("references/paper.yaml", "offline: true", "in_place: true")
    found = judged(project, "check")
    assert found.code == 1 and "wrote over t.tex, which is part of the paper" in found.text
