"""`repro explain` ranks other parameters by the numbers that they reproduce."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from repro.harness.spec.varying import read_grid

STUDY = """
def moments(end, ddof=0, note="", weights={}):
    xs = [weights.get("x", 1) * (n * n % 7 + n / 3) for n in range(end - 1990)]
    mean = sum(xs) / len(xs)
    return {"mean": mean, "sd": (sum((x - mean) ** 2 for x in xs) / (len(xs) - ddof)) ** 0.5}
"""
PUBLISHED = "expect: {mean: 4.2000, sd: 2.1187}"
"""What `end=2005` and `ddof=1` give."""


@pytest.fixture
def explain(project):
    project.write("study.py", STUDY)
    project.case(f"params: {{end: 2004}}\n{PUBLISHED}", run="study:moments")

    def run(*varied):
        return project.repro("explain", "a", *(f"--vary={each}" for each in varied))

    return run


def rows_of(text):
    return [line.split() for line in text.split("\n\n")[1].splitlines()[1:]]


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_ranks_the_combinations_and_says_which_choice_matters(explain):
    outcome = explain("note=x,y", "ddof=0,1", "end=2003..2005")
    assert outcome.code == 0
    assert [row[:4] for row in rows_of(outcome.text)[:3]] == [
        ["x", "1", "2005", "2"],
        ["y", "1", "2005", "2"],
        ["x", "0", "2005", "1"],
    ]
    assert (
        "    end: 2 as printed with 2005, 0 with 2003, 0 with 2004\n"
        "    ddof: 2 as printed with 1, 1 with 0\n"
        "    note: changes no checked result\n"
    ) in outcome.text
    assert (
        "best: note=x ddof=1 end=2005, with 2 of 2 as printed; it ties with 1 other" in outcome.text
    )
    assert "12 combinations tried" in outcome.text


def test_reuses_runs_until_the_code_changes(project, explain):
    project.repro("check")
    assert "(1 reused)" in explain("end=2004,2005").text
    assert "(2 reused)" in explain("end=2004..2006").text
    project.edit("study.py", "n / 3", "n / 4")
    assert "reused" not in explain("end=2004,2005").text


def test_a_long_ranking_is_cut_but_keeps_the_spec_s_own_row(explain):
    text = explain("end=1995..2030", "ddof=1").text
    assert len(rows_of(text)) == 21
    assert "and 16 more" in text
    assert rows_of(explain("end=2030,1995..2029").text)[0][0] == "2005"
    assert "as in the spec" in explain("end=2005..2030,2004").text


def test_a_run_that_fails_is_listed_last(explain):
    outcome = explain("end=1990,2005")
    assert outcome.code == 0
    assert rows_of(outcome.text)[1] == ["1990", "-", "-", "-", "not", "judged"]
    assert "not judged, end=1990: ZeroDivisionError" in outcome.text


def test_fails_if_every_run_does(explain):
    outcome = explain("end=1989,1990")
    assert outcome.code == 1
    assert "no combination could be judged" in outcome.text
    assert "ZeroDivisionError" in outcome.text


def test_a_disputed_number_counts_where_it_reproduces(project, explain):
    project.edit("references/a.yaml", "4.2000", "{value: 4.2000, disputed: It differs, ours: 4.17}")
    assert "with 2 of 2 as printed" in explain("end=2005", "ddof=0,1").text


def test_a_key_of_a_mapping_and_the_hint_on_the_best(project, explain):
    project.edit("references/a.yaml", "end: 2004", "end: 2005, ddof: 1, weights: {x: 2}")
    assert "best: weights.x=1, with 2 of 2" in explain("weights.x=1..3").text
    assert "hint: the result is 100 times" in explain("weights.x=100").text


def test_a_case_with_a_matrix(project, explain):
    project.case(
        "params: {end: 2004}\nmatrix: {ddof: [0, 1]}\nexpect: {mean: 4.2000, 'sd[1]': 2.1187}",
        run="study:moments",
    )
    assert "best: end=2005, with 3 of 3 as printed" in explain("end=2004,2005").text
    refusal = explain("ddof=0,1")
    assert (refusal.code, "varies 'ddof' already" in refusal.text) == (2, True)


@pytest.mark.parametrize("has_output", [True, False])
def test_leaves_the_project_as_it_was(project, monkeypatch, has_output):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")
    project.write("half.py", "def half(x): return x / 2")
    project.write(
        "make.py",
        """
        import json, os, sys
        from half import half
        os.makedirs("out", exist_ok=True)
        json.dump({"y": half(int(sys.argv[1]))}, open("out/t.json", "w"))
        """,
    )
    if has_output:
        project.write("out/t.json", '{"y": "the last real run"}')
    project.case(
        f"command: ['{sys.executable}', make.py, '{{x}}']\ncwd: ..\nparams: {{x: 1}}\n"
        "outputs: {t: out/t.json}\nexpect: {y: 1.5}",
        run=None,
    )
    before = files_in(project.root)
    assert "best: x=3, with 1 of 1" in project.repro("explain", "a", "--vary", "x=1..4").text
    assert files_in(project.root) == before


def test_a_path_may_follow_the_options(project, explain):
    (project.root / "references").rename(project.root / "specs")
    assert project.repro("explain", "a", "--vary", "end=2005", "specs").code == 0


@pytest.mark.parametrize(
    ("varied", "said"),
    [
        (["ddf=0,1"], "a has no parameter 'ddf'; did you mean 'ddof'?"),
        (["zzz=0"], "it has end, ddof, note, weights"),
        (["end=1..100", "ddof=1..51"], "that is 5,100 runs, over the limit of 5,000"),
        (["end=1..999999999999"], "over the limit of 5,000"),
        (["end=2005..2004"], "ends before it starts"),
        (["end=0.1..0.5"], "a range is of whole numbers"),
        (["end=2004-01..2004-12"], "a range is of whole numbers"),
        (["end="], "has no values"),
        (["end=[1"], "not YAML"),
    ],
)
def test_refuses_before_it_runs(project, explain, varied, said):
    project.edit("study.py", "def moments", "open('ran', 'w')\ndef moments")
    outcome = explain(*varied)
    assert (outcome.code, (project.root / "ran").exists()) == (2, False)
    assert said in outcome.text


def test_a_function_from_another_module_is_asked_by_running_it(project, explain):
    project.write("front.py", "from study import moments")
    project.edit("references/a.yaml", "study:", "front:")
    assert explain("ddof=0,1").code == 0
    refusal = explain("ddf=0,1")
    assert (refusal.code, refusal.text) == (2, "a has no parameter 'ddf'\n")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1960..1962, 1970", [1960, 1961, 1962, 1970]),
        ("-2..4..3", [-2, 1, 4]),
        ("1,1,0.5,true,null", [1, 0.5, True, None]),
        ("2004-12,../old,'1..2'", ["2004-12", "../old", "1..2"]),
        ("[a,b],[c]", [["a", "b"], ["c"]]),
    ],
)
def test_values_are_typed_as_in_a_spec(text, values):
    assert list(read_grid([("x", text)])["x"].values()) == values


def test_the_manual_s_search_of_welch_and_goyal(project, outside_data):
    page = (Path(__file__).parents[2] / "docs/how-to/misses.md").read_text(encoding="utf-8")
    line, shown = re.search(
        r"```text\n\$ repro (explain welch.*?)\n(.*?)```", page, re.DOTALL
    ).groups()
    words = shlex.split(line.replace("DIR", shlex.quote(str(outside_data / "pinned"))))
    assert project.repro(*words).text == shown
    (_, later, *_), (_, earlier, *_) = rows_of(shown)
    assert 1.8 < int(later) / int(earlier) < 2.2
