"""`repro new --paper`, from a paper and its programs to a verdict."""

import json
import sys

import pytest
import yaml

from tests.documents.pdfs import PROSE, Paper

ROWS = "|Mean|SD", "Age|41.5|9.25", "Wage|17.3|4.75"
CSV = ",Mean,SD\nAge,41.52,9.251\nWage,17.31,4.749\n"
TEX = "\\begin{tabular}{lrr}\n& Mean & SD \\\\\nAge & 41.5 & 9.25 \\\\\n\\end{tabular}\n"


def pdf(project, *tables, note=""):
    paper = Paper(project.root / "paper.pdf").text(f"{PROSE}.")
    for number, rows in enumerate(tables, 1):
        paper.text(f"Table {number}: Results").table(*rows).text(note, size=8)
    paper.save()


def program(project, **files):
    """A script that writes these files into `out`. A name's `_` stands for its dot."""
    texts = {f"out/{name.replace('_', '.')}": text for name, text in files.items()}
    (project.root / "out").mkdir(exist_ok=True)
    project.write("run.py", f"for name, text in {texts!r}.items(): open(name, 'w').write(text)")
    return "--command", f"{sys.executable} run.py"


def new(project, *arguments, paper="paper.pdf"):
    return project.repro("new", "paper", "--paper", paper, *arguments)


def read(project, **files):
    for name, text in files.items():
        project.write(f"out/{name.replace('_', '.')}", text)
    return new(project, "--outputs", "out")


def spec(project):
    return yaml.safe_load((project.root / "references/paper.yaml").read_text(encoding="utf-8"))


def red(project):
    checks = project.cases()["paper"]["checks"]
    assert checks
    return [check["name"] for check in checks if check["status"] != "passed"]


def test_two_commands_give_a_verdict(project):
    pdf(project, ROWS, ["|Min|Max", "Cars|1.25|2.75", "Vans|3.25|4.5"])
    project.write("data/stale.csv", CSV)
    outcome = new(project, *program(project, t_csv=CSV, other_csv="a,b\nx,1\n", notes_txt="Done."))
    assert outcome.code == 0
    assert "Table 1 (Results): 4 of 4 numbers pair with out/t.csv\n" in outcome.text
    assert "not checked: Table 2 (Results): no output fits its 4 numbers" in outcome.text
    assert "not used: out/other.csv" in outcome.text
    assert spec(project)["outputs"] == {"t": "out/t.csv"}
    assert project.repro("check").code == 0
    project.edit("run.py", "17.31", "17.41")
    assert red(project) == ["t[Mean][Wage]"]


def test_a_wrong_number_pairs_and_fails(project):
    pdf(project, ROWS)
    assert "1 seems to differ" in read(project, t_csv=CSV.replace("9.251", "9.5")).text
    assert red(project) == ["t[SD][Age]"]


def test_a_cell_with_no_counterpart_is_listed_and_fails(project):
    pdf(project, [*ROWS, "Hours|38.2|6.15"])
    outcome = read(project, t_csv=f"{CSV}x1,1,2\nx2,38.2,6.15\n")
    assert "mapped or ignored: Mean[Hours], SD[Hours]" in outcome.text
    assert red(project) == ["t[Mean][Hours]", "t[SD][Hours]"]
    project.edit("references/paper.yaml", "# rows:\n      # Hours", "rows:\n      Hours")
    assert red(project) == []


def test_labels_that_differ_get_a_map(project):
    pdf(project, ["|Mean|Std. dev.", "Miles per gallon|41.5|9.25", "Schooling|17.3|4.75"])
    outcome = read(project, t_csv=CSV.replace("Age", "mpg").replace("Wage", "x2"))
    assert "by position only, so please confirm: Schooling = x2" in outcome.text
    (entry,) = spec(project)["tables"]
    assert entry["rows"] == {"Miles per gallon": "mpg", "Schooling": "x2"}
    assert entry["columns"] == {"Std. dev.": "SD"}
    assert red(project) == []


def test_each_panel_is_held_to_its_own_file(project):
    women = "Age|39.5|8.25", "Wage|16.3|3.75"
    pdf(project, [ROWS[0], "Panel A: Men", *ROWS[1:], "Panel B: Women", *women])
    read(project, a_csv=CSV, b_csv=",Mean,SD\nAge,39.5,8.25\nWage,16.3,3.75\n")
    assert len(project.cases()["paper"]["checks"]) == 8
    project.edit("out/b.csv", "16.3", "17.3")
    assert red(project) == ["b[Mean][Wage]"]


@pytest.mark.parametrize("note", ["", "Notes: t statistics in parentheses."])
def test_brackets_are_compared_whatever_they_mean(project, note):
    pdf(project, ["|(1)|(2)", "Age|0.51^**|0.62", "|(2.12)|(1.34)"], note=note)
    read(project, t_csv=",(1),(2)\nAge,0.51**,0.62\n,(2.12),(1.44)\n")
    assert red(project) == ["t[(2)_round][Age]"]


@pytest.mark.parametrize(
    ("sign", "files"),
    [
        ("%", {"t_csv": ",A,B\nx,0.415,0.925\ny,0.173,0.475\n"}),
        ("%", {"t_csv": ",A,B\nx,41.5,92.5\ny,17.3,47.5\n"}),
        ("", {"t_csv": ",A,B\nx,41.5%,92.5%\ny,17.3%,47.5%\n"}),
        ("", {"t_csv": ",x,y\nA,0.415,0.173\nB,0.925,0.475\n"}),
        (
            "",
            {"t_json": json.dumps({"x": {"A": 0.4151, "B": 0.925}, "y": {"A": 0.173, "B": 0.475}})},
        ),
    ],
)
def test_percentages_and_transposed_outputs(project, sign, files):
    pdf(project, ["|A|B", f"x|41.5{sign}|92.5{sign}", f"y|17.3{sign}|47.5{sign}"])
    assert "4 of 4 numbers pair with" in read(project, **files).text
    assert red(project) == []


@pytest.mark.parametrize(
    ("printed", "written", "misses"),
    [
        ("10–50", "10-50", []),
        ("10–50", "10-60", ["t[SD][Hours]"]),
        ("6.l5", "6.15", ["t[SD][Hours]"]),
    ],
)
def test_a_cell_that_is_no_number_is_compared_as_text(project, printed, written, misses):
    pdf(project, [*ROWS, f"Hours|38.2|{printed}"])
    read(project, t_csv=f"{CSV}Hours,38.2,{written}\n")
    assert red(project) == misses


def test_one_file_may_serve_two_tables(project):
    pdf(project, ROWS, ROWS)
    read(project, t_csv=CSV)
    assert spec(project)["outputs"] == {"t": "out/t.csv", "t_2": "out/t.csv"}
    assert red(project) == []


def test_tables_that_the_manuscript_includes_are_kept_as_they_were(project):
    project.write("out/t.tex", TEX)
    body = r"\setcounter{table}{2}\begin{table}\caption{Ages}\input{out/t}\end{table}"
    project.write("paper.tex", rf"\begin{{document}}{body}\end{{document}}")
    command = program(project, t_tex=TEX.replace("41.5", "42.5"))
    assert "Table 3 (Ages): 2 of 2" in new(project, *command, paper="paper.tex").text
    assert spec(project)["tables"][0]["file"] == "paper.published.tex"
    assert red(project) == ["t[Mean][Age]"]


def test_a_paper_that_the_run_rebuilds_is_kept_as_it_was(project):
    project.write("paper.md", "| | Mean | SD |\n|---|---|---|\n| Age | 41.5 | 9.75 |\n")
    command = program(project, t_csv=",Mean,SD\nAge,41.5,9.25\n")
    with (project.root / "run.py").open("a") as script:
        script.write("\nopen('paper.md', 'w').write('rebuilt')")
    assert new(project, *command, paper="paper.md").code == 0
    assert red(project) == ["t[SD][Age]"]


def test_a_paper_is_never_paired_with_its_own_source(project):
    pdf(project, ROWS[:2])
    project.write("paper.tex", TEX)
    project.write("draft.tex", f"\\section{{Results}}{TEX}")
    outcome = new(project, "--outputs", ".")
    assert (outcome.code, "no table of the paper pairs" in outcome.text) == (1, True)
    assert not (project.root / "references/paper.yaml").exists()


def test_a_document_s_text_stays_text(project):
    label = 'a: {b} # "c"'
    table = f"| | Mean | SD |\n|---|---|---|\n| {label} | 41.5 | 9.25 |\n| Wage | 17.3 | 4.75 |\n"
    project.write("paper.md", f"Table 1: Ages\u2028run: os:abort\n\n{table}")
    project.write("out/t.csv", CSV)
    assert new(project, "--outputs", "out", paper="paper.md").code == 0
    assert "run" not in spec(project)
    assert spec(project)["tables"][0]["rows"] == {label: "Age"}


@pytest.mark.parametrize(
    ("paper", "fault"), [("no.pdf", "there is no paper"), ("bad.pdf", "cannot be opened")]
)
def test_a_bad_paper_is_refused_before_anything_runs(project, paper, fault):
    project.write("bad.pdf", "not a PDF")
    outcome = new(project, *program(project, t_csv=CSV), paper=paper)
    assert (outcome.code, fault in outcome.text) == (2, True)
    assert not (project.root / "out/t.csv").exists()


def test_a_guess_at_parentheses_leaves_the_meaning_that_a_note_gives_brackets(project):
    table = "| | OLS | IV |\n|-|-|-|\n| Age | 0.52 (0.11) [0.03] | 0.47 (0.19) [0.08] |\n\nNote: p-values in brackets.\n"
    project.write("paper.md", f"Table 1: Results\n\n{table}")
    project.write("out/t.md", table)
    new(project, "--outputs", "out", paper="paper.md")
    assert red(project) == []
