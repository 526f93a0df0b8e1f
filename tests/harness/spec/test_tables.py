"""Tables as a user meets them: in a spec, as a run's output and on the page."""

import json
import re
import textwrap

import lxml.html
import pytest

import repro

REGRESSION = """\
,Wage,
,(1),(2)
Age,0.52**,0.47
,(0.20),(0.30)
Controls,No,Yes
N,"1,200","1,200"
"""
RESULTS = {
    "(1)": {"Age": 0.521, "N": 1200},
    "(2)": {"Age": 0.468, "N": 1200},
    "(1)_se": {"Age": 0.2},
    "(2)_se": {"Age": 0.3},
}


def spec(table, keys=""):
    more = textwrap.indent(keys, "    ")
    return f"tables:\n  - text: |\n{textwrap.indent(table, '      ')}\n{more}\n"


def holds(project, table, results, keys=""):
    (case,) = repro.load(project.write("a.yaml", f"source: s\nrun: a:b\n{spec(table, keys)}"))
    try:
        case.check(results)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(
    ("cell", "keys", "inside", "outside"),
    [
        ("-329", "", -329.3, -329.6),
        ("45%", "", 0.452, 0.456),
        ("45%", "percent: points", 45.2, 45.6),
        ("45.2", "scale: 100", 0.4524, 0.4526),
        ("45.2%", "scale: 100", 0.4524, 0.4526),
        ("6.0", "scale: 12", 0.504, 0.505),
        ("45.2", "scale: 100\nband: {abs: 1}", 0.461, 0.463),
        ("125M", "", 124_600_000, 125),
        ("125M", "scale: 1", 125.3, 125_000_000),
        ("$886.5", "", 886.54, 886.6),
        ("<0.001", "", 0.0004, 0.0011),
        ("0.00", "band: {rel: 5%}", 1e-17, 0.006),
        ("71.2 ± 0.3", "plus_minus: band", 71.45, 71.55),
        ("71.2% ± 0.3%", "plus_minus: band", 0.7145, 0.7155),
        ("71.2 ± 0.3", "plus_minus: ignore", 71.24, 71.3),
        ("(1.5)", "parentheses: negative", -1.5, 1.5),
    ],
)
def test_what_a_cell_accepts(project, cell, keys, inside, outside):
    table = f"m,v\nx,{cell}"
    assert holds(project, table, {"v": {"x": inside}}, keys)
    assert not holds(project, table, {"v": {"x": outside}}, keys)


@pytest.mark.parametrize(
    ("table", "keys", "names"),
    [
        ("m,v\nx,1.5 ± 0.1", "plus_minus: sd", "v[x] v_sd[x]"),
        ("m,v\nx,1.5 {0.1}", "parentheses: {curly: p_value}", "v[x] v_p[x]"),
        ("m;v\nx;1.5 [1.1, 1.9]", "", "v[x] v_low[x] v_high[x]"),
        (
            "m,v\nx,1.5 (0.1) [0.02]",
            "parentheses: {round: standard_error, square: p_value}",
            "v[x] v_se[x] v_p[x]",
        ),
        ("m,v\nx,1.5 (2.1)\nt statistics in parentheses", "", "v[x] v_t[x]"),
        ("m,v\nAge,1.5 (0.1)", "parentheses: sd\nrows: {age: a}\ncolumns: {V: w}", "w[a] w_sd[a]"),
        (",OLS\n,(1)\nx,1.5", "columns: {OLS: ols}\nprefix: t\ntranspose: true", "t[x][ols]"),
        (
            "m,v\nPanel A\nAge,1.5\nPanel B\nAge,2.5",
            "rows: {Age: a, Panel A: men}\nignore_rows: [Panel B]",
            "v[men / a]",
        ),
        ("m,v,t\nx,1.5,3:17\ny,2.5,57", "ignore: ['t[x]']", "v[x] v[y] t[y]"),
    ],
)
def test_names(project, table, keys, names):
    project.case(spec(table, keys))
    checks = project.cases()["a"]["checks"]
    assert " ".join(check["name"] for check in checks) == names


@pytest.mark.parametrize(
    ("table", "keys", "line", "cause"),
    [
        ("m,v\nx,1.5 (0.1)", "", 6, r"'\(0.1\)' is ambiguous; set `parentheses:`"),
        ("m,v\nx,1.5 ± 0.1", "", 6, "set `plus_minus:`"),
        ("m,v\nx,1.5\ny,3.l3", "", 7, r"'3.l3' is not a number.*'v\[y\]' to `ignore:`"),
        ("m a b\nx 1.5 2.5\nIncome .45", "", 7, "'Income .45' to `ignore_rows:`"),
        ("m,v\nx,1.5", "rows: {z: y}", 4, "`rows`: 'z' names none"),
        ("m,v\nx,1.5\ny,2.5", "rows: {x: y}", 7, r"v\[y\] is also given"),
        ("m,v\nx,1.5***", "stars: [0.1, 0.05]", 6, "3 stars"),
        ("m,v\nx,1.5* (0.40)", "stars: [0.1]\nparentheses: p_value", 6, "do not fit the p-value"),
        ("m,v\nx,1.5", "scale: 0", 7, "above zero"),
        ("m,v\nx,1.5", "table: 7", 4, "'7' fits no table"),
    ],
)
def test_a_spec_error_names_its_line_and_cause(project, table, keys, line, cause):
    project.case(spec(table, keys))
    outcome = project.repro("check")
    assert outcome.code == 2
    assert re.search(f"a.yaml:{line}: .*{cause}", outcome.text), outcome.text


@pytest.mark.parametrize(
    ("first", "second", "passes"),
    [(0.03, 0.2, True), (0.07, 0.2, False), (0.005, 0.2, False), (0.03, 0.09, False)],
)
def test_stars_and_their_absence_hold_p_values(project, first, second, passes):
    results = RESULTS | {"(1)_p": {"Age": first}, "(2)_p": {"Age": second}}
    keys = "parentheses: standard_error\nstars: [0.1, 0.05, 0.01]"
    assert holds(project, REGRESSION, results, keys) == passes


def test_scale_leaves_counts_and_tests_alone(project):
    results = {"v": {"x": 0.015, "Observations": 120}, "v_t": {"x": 2.1}}
    keys = "scale: 100\nparentheses: t_statistic"
    assert holds(project, "m,v\nx,1.5 (2.1)\nObservations,120", results, keys)


def against(project, output, keys=""):
    """The paper's note says what its brackets mean. The program's table does not."""
    project.write("references/out.csv", output)
    published = spec(REGRESSION + "Standard errors in parentheses", keys)
    project.case("outputs: {t: out.csv}\n" + published, run="")
    return {
        c["name"]: c["status"] for c in project.cases()["a"]["checks"] if c["status"] != "passed"
    }


@pytest.mark.parametrize(
    ("old", "new", "missed"),
    [
        ("0.52", "0.525", {}),
        ("No,Yes", ",Y", {}),
        ("0.52", "0.53", {"t[(1)][Age]": "failed"}),
        ("0.52", "0.5", {"t[(1)][Age]": "inconclusive"}),
        ("0.20", "0.21", {"t[(1)_round][Age]": "failed"}),
        ("**", "*", {"t[(1)_stars][Age]": "failed"}),
        ("0.47", "0.47*", {"t[(2)_stars][Age]": "failed"}),
        ("No", "Yes", {"t[(1)][Controls]": "failed"}),
        ("0.47", "NaN", {"t[(2)][Age]": "failed", "(2)_stars[Age]": "failed"}),
    ],
)
def test_a_table_is_held_to_the_table_that_a_run_wrote(project, old, new, missed):
    assert against(project, REGRESSION.replace(old, new)) == missed


def test_stars_and_flags_are_not_counted_as_numbers(project):
    assert against(project, REGRESSION.replace("**", ""), "stars: ignore") == {}
    assert against(project, REGRESSION) == {}
    assert "6 reproduced, 0 disputed" in project.repro("check").text


def test_a_manuscript_that_includes_the_output_is_not_compared_with_it(project):
    project.write("references/out.tex", r"\begin{tabular}{lc} & v \\ x & 1.5 \end{tabular}")
    project.write("references/paper.tex", r"\begin{table}\input{out}\caption{T}\end{table}")
    project.case("outputs: {t: out.tex}\ntables: [{file: paper.tex}]", run="")
    outcome = project.repro("check")
    assert (outcome.code, "compared with itself" in outcome.text) == (2, True)


def test_the_page_draws_spanners_panels_and_errors_as_the_paper_does(project):
    table = REGRESSION.replace("Age", "Panel A: <b>Men</b>\nAge")
    params = json.dumps(RESULTS).replace("0.468", "0.49")
    project.case(f"params: {params}\n" + spec(table, "parentheses: standard_error"))
    project.repro("check", "--html", "report.html")
    page = lxml.html.parse(project.root / "report.html")
    rows = [
        [(cell.text or "", cell.get("colspan")) for cell in row]
        for row in page.iterfind(".//div[@class='paper']//tr")
    ]
    assert rows[0] == [("", None), ("Wage", "2")]
    assert rows[2] == [("Panel A: <b>Men</b>", "3")]
    assert [text for text, _ in rows[3] + rows[4]] == [
        "Age",
        "0.52**",
        "0.47",
        "",
        "(0.20)",
        "(0.30)",
    ]
    assert page.xpath("//td[contains(@class, 'failed')]/small/text()") == ["0.49 failed"]


@pytest.mark.parametrize(
    ("cell", "keys", "result"),
    [("-329", "", -329), ("45%", "percent: points", 45), ("0.00", "band: {rel: 5%}", 0)],
)
def test_a_lock_that_held_a_cell_exactly_sees_no_weakening(project, cell, keys, result):
    project.write("study.py", f"def run(): return {{'v': {{'x': {result}}}}}")
    project.case(spec(f"m,v\nx,{cell}", keys), run="study:run")
    exact = dict.fromkeys(("published", "low", "high"), cell.rstrip("%")) | {"computed": result}
    setup = {"run": "study:run", "tier": "public"}
    entry = {"file": "a.yaml", "setup": setup, "numbers": {"v[x]": exact}}
    project.write("references/repro.lock", json.dumps({"format": 1, "cases": {"a": entry}}))
    assert project.repro("gate").code == 0
    project.case(spec(f"m,v\nx,{cell}", "percent: points\nband: {abs: 2}"), run="study:run")
    assert "widened" in project.repro("gate").text


SCORES = """\
,Words,,Sentences,
,Ours,Rival,Ours,Rival
Danish,51,4O,97,90
Dutch,55,41,96,91
Greek,99,98,100,99
"""


@pytest.mark.parametrize(
    ("keys", "checked"),
    [
        ("only: [Ours]\nonly_rows: [dutch]", {"Words / Ours": {"Dutch": 55}, "Sentences / Ours": {"Dutch": 96}}),
        ("only: [Sentences]\nonly_rows: [Greek]\nignore: [Rival]", {"Sentences / Ours": {"Greek": 100}}),
        ('only: ["Words / Rival[Dutch]"]', {"Words / Rival": {"Dutch": 41}}),
    ],
)  # fmt: skip
def test_only_checks_the_part_that_it_names(project, keys, checked):
    assert holds(project, SCORES, checked, keys)
    for column, rows in checked.items():
        assert not holds(project, SCORES, checked | {column: dict.fromkeys(rows, 1)}, keys)


def test_only_keeps_an_estimate_s_error(project):
    assert holds(project, REGRESSION, RESULTS, 'parentheses: standard_error\nonly: ["(1)"]')
    wrong = RESULTS | {"(1)_se": {"Age": 0.3}}
    assert not holds(project, REGRESSION, wrong, 'parentheses: standard_error\nonly: ["(1)"]')


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (SCORES, "only: [Ours, Ourz]", "there is no column 'Ourz' to check"),
        (SCORES, "only_rows: [Dutch, Welsh]", "there is no row 'Welsh' to check"),
        (SCORES, "only_rows: [Danish]", "'4O'"),
        ("m a b\nx 1.5 2.5\ny 3.5 4.5\nlonger 5.5\n", "only: [a]", "longer"),
    ],
)
def test_only_hides_no_fault_in_what_it_names(project, table, keys, message):
    with pytest.raises(ValueError, match=message):
        holds(project, table, {}, keys)


def test_a_rule_ends_a_latex_row_that_lacks_its_line_break(project):
    table = "m & v \\\\\na & 1.5 \\\\\nb & 2.5\n\\midrule\nTotal & 4.0 \\\\\n"
    table = f"\\begin{{tabular}}{{lr}}\n{table}\\end{{tabular}}"
    assert holds(project, table, {"v": {"a": 1.5, "b": 2.5, "Total": 4}})
    assert not holds(project, table, {"v": {"a": 1.5, "b": 2.6, "Total": 4}})


def test_neither_missing_results_nor_a_long_log_bury_a_miss(project):
    table = "m,v\n" + "".join(f"row{n},1.5\n" for n in range(100))
    project.write("a.py", "def b():\n    print('step\\n' * 99 + 'done')\n    return {'v': {'row99': 2}}")  # fmt: skip
    project.write("references/a.yaml", f"source: s\nrun: a:b\n{spec(table)}")
    text = project.repro("check").text
    assert "v[row99]: published 1.5, computed 2" in text
    assert "and 79 more with no result" in text
    assert (text.count("| step"), text.count("| done")) == (19, 1)
    assert "100 failed" in text


MACROS = r"""% Made by a program
\newcommand{\nFirms}{1{,}250}
\newcommand{\sym}[1]{$^{#1}$}
\newcommand\places{Paris, Rome}
\def\share{11.0\%}
\renewcommand{\share}{12.4\%\xspace}
\newcommand{\slope}{$-0.52$}
"""


@pytest.mark.parametrize(("slope", "code"), [("-0.52", 0), ("-0.54", 1)])
def test_a_file_of_macros_is_a_table_of_its_numbers(project, slope, code):
    project.write("references/old.tex", MACROS)
    project.write("references/new.tex", MACROS.replace("-0.52", slope))
    keys = 'outputs: {new: new.tex}\ntables: [{file: old.tex}]\nexpect: {"value[share]": 0.124}'
    project.write("references/a.yaml", f"source: s\n{keys}")
    result = project.repro("check")
    assert (result.code, f"{3 - code} reproduced, 0 disputed, {code} failed" in result.text) == (code, True)  # fmt: skip
    assert ("old.tex:7" in result.text) == bool(code)


@pytest.mark.parametrize(
    ("check", "code"),
    [("p: 1.4e-14", 0), ("p: 1.5e-14", 1), ("p: 1.441e-14", 1), ('v: {is: "3.10"}', 0), ('v: {is: "3.1"}', 1)],
)  # fmt: skip
def test_a_number_in_quotes_in_a_json_output_is_a_rounded_number(project, check, code):
    project.write("references/r.json", '{"p": "1.44e-14", "v": "3.10"}')
    project.write("references/a.yaml", f"source: s\noutputs: {{r: r.json}}\nexpect: {{{check}}}")
    assert project.repro("check").code == code


def test_coverage_passes_over_a_table_of_words(project):
    project.write("paper.md", "Table 1: Codes\n\n| Code | Meaning |\n|---|---|\n| LIE | A lie |\n")
    assert project.repro("coverage", "paper.md").text.startswith("tables: no numbers\n")


def test_header_rows_is_a_key_and_an_option(project):
    table = "x,10,20\ny,1.1,1.2\n"
    project.write("t.csv", table)
    assert "4 numbers" in project.repro("table", "t.csv", "--header-rows", "0").text
    results = {"(1)": {"x": 10, "y": 1.1}, "(2)": {"x": 20, "y": 1.2}}
    assert holds(project, table, results, "header_rows: 0")
    assert not holds(project, table, results)


def test_a_stored_spec_may_still_say_sheet(project):
    table = "Table 1: A\n      v\na   1.5\n\nTable 2: B\n      v\na   2.5\n"
    assert holds(project, table, {"v": {"a": 2.5}}, "sheet: 2")
    assert '"sheet"' not in project.repro("schema").text
